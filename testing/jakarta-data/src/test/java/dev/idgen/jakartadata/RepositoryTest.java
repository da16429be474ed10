package dev.idgen.jakartadata;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.function.Function;
import org.hibernate.SessionFactory;
import org.hibernate.jpa.HibernatePersistenceConfiguration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RepositoryTest {
    private final TestDatabase database = Engine.H2.newDatabase();
    private final SessionFactory factory = open("create-only");

    @AfterEach
    void close() {
        factory.close();
        database.close();
    }

    @Test
    void saveInsertsANewEntityAndThenUpdatesIt() {
        database.execute("insert into Book (id, text) values (40, '')");

        Book book = inTransaction(library -> library.save(new Book()));
        book.text = "changed";
        inTransaction(library -> library.save(book));

        assertThat(database.queryLongs("select id from Book where text = 'changed'"))
                .containsExactly(41L);
        assertThat(inTransaction(library -> library.save(new Book())).id).isEqualTo(42);
    }

    @Test
    void saveWithTheCallersIdMovesTheCounter() {
        Book imported = new Book();
        imported.id = 50_000L;

        inTransaction(library -> library.save(imported));

        assertThat(database.queryLong("select max_id from idgen_segment where name = 'book'"))
                .isGreaterThanOrEqualTo(50_000);
        assertThat(inTransaction(library -> library.save(new Book())).id).isEqualTo(50_001);
    }

    @Test
    void insertNeedsNoGeneratedValue() {
        inTransaction(library -> library.insert(List.of(new Note(), new Note())));

        assertThat(database.queryLongs("select id from Note order by id")).containsExactly(1L, 2L);
    }

    @Test
    void saveNeverWritesRowZero() {
        assertThatThrownBy(() -> inTransaction(library -> library.save(new Label())))
                .hasMessageContaining("put @GeneratedValue beside @SegmentId");
        assertThatThrownBy(() -> inTransaction(library -> library.save(new Shelf())))
                .hasMessageContaining("let a new entity's id be null");

        assertThat(database.queryLongs("select id from Label union all select id from Shelf"))
                .isEmpty();
    }

    @Test
    void startUpNamesTheEntitiesThatSaveCannotInsert() {
        PrintStream console = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            open("none").close();
        } finally {
            System.setErr(console);
        }

        assertThat(log.toString(UTF_8))
                .contains("cannot @Save a new " + Label.class.getName() + " or " + Note.class.getName()
                        + ". Put @GeneratedValue beside @SegmentId");
    }

    private SessionFactory open(String schemaAction) {
        return new HibernatePersistenceConfiguration("library")
                .managedClasses(Book.class, Note.class, Label.class, Shelf.class)
                .jdbcUrl(database.url())
                .jdbcCredentials(database.user(), database.password())
                .property("hibernate.hbm2ddl.auto", schemaAction)
                .createEntityManagerFactory();
    }

    private <T> T inTransaction(Function<Library, T> work) {
        return factory.fromStatelessTransaction(session -> work.apply(new Library_(session)));
    }
}
