package dev.idgen.spring.internal.table;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Predicate;
import javax.sql.DataSource;

/** Where to look for the tables that no JPA entity maps, and whether MyBatis or Spring Data JDBC has read them. */
public final class Databases {

    private final Set<DataSource> databases = new CopyOnWriteArraySet<>();
    private final List<Predicate<String>> readers = new CopyOnWriteArrayList<>();

    public void add(DataSource database) {
        databases.add(database);
    }

    /** Names a writer of such tables, by its answer to whether it has read those of a key. */
    public void addReader(Predicate<String> hasRead) {
        readers.add(hasRead);
    }

    List<DataSource> all() {
        return List.copyOf(databases);
    }

    /** None once a writer has read the key's tables. */
    List<DataSource> unread(String key) {
        return readers.stream().anyMatch(hasRead -> hasRead.test(key)) ? List.of() : all();
    }
}
