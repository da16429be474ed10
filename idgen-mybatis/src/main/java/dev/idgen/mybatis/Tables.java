package dev.idgen.mybatis;

import dev.idgen.IdAllocator;
import dev.idgen.IdFormat;
import dev.idgen.internal.table.KeyColumn;
import dev.idgen.mybatis.TableShape.Column;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides, once for each physical table, whether its ids come from idgen. */
final class Tables {
    private static final Logger log = LoggerFactory.getLogger(SegmentIdInterceptor.class);

    private static final String TAKE_OVER = ". List it in " + Rules.TABLES.name() + " to take it over";

    private final Rules rules;
    private final Allocators allocators;
    private final Map<Reference, Optional<Table>> decisions = new ConcurrentHashMap<>();
    private final Set<Logged> logged = ConcurrentHashMap.newKeySet();
    private final AtomicLong adoptions = new AtomicLong();

    /** A table, and what a statement says about its key. */
    record Reference(
            Configuration configuration,
            Tenant tenant,
            SqlName name,
            @Nullable String property,
            @Nullable String column) {}

    private record Logged(Tenant tenant, String decision) {}

    Tables(Rules rules, Allocators allocators) {
        this.rules = rules;
        this.allocators = allocators;
    }

    Rules rules() {
        return rules;
    }

    /** Null if the table is left alone. */
    @Nullable
    Table find(Reference table, SessionDatabase database) throws SQLException {
        Optional<Table> decision = decisions.get(table);
        if (decision != null) {
            Table known = decision.orElse(null);
            return known != null && known.readBack().failed() && !known.listed()
                    ? leave(table, "something that the catalogue does not show, such as a trigger, sets its keys")
                    : known;
        }
        String name = table.name.folded();
        if (rules.excludes(name)) {
            return leave(table, "it is in " + Rules.EXCLUDE_TABLES.name());
        }
        if (!database.dialect().showsKeyGeneration() && !rules.lists(name)) {
            return leave(table, "it cannot tell whether this kind of database generates the keys" + TAKE_OVER);
        }
        if (database.isMissing(table)) {
            return null;
        }
        Catalogue catalogue = database.catalogue();
        TableShape shape = catalogue.read(table.name);
        if (shape != null) {
            return decide(table, shape, catalogue);
        }
        String column = table.column == null ? table.property : table.column;
        if (rules.lists(name) && column != null) {
            catalogue.requireColumn(table.name, column);
            return take(
                    table,
                    new IdColumn(column, column, -1, false, false),
                    true,
                    catalogue.dialect(),
                    catalogue.doubt("the catalogue does not show it"));
        }
        // It may yet be created, so this is not decided for good.
        database.markMissing(table);
        report(table, "idgen leaves " + name + " alone: the database's catalogue does not show it.");
        return null;
    }

    /** An insert into a table that the catalogue does not show has succeeded, so it is a synonym or the like. */
    void confirmMissing(Reference table) {
        decisions.putIfAbsent(table, Optional.empty());
    }

    private @Nullable Table decide(Reference table, TableShape shape, Catalogue catalogue) throws SQLException {
        boolean listed = rules.lists(table.name.folded());
        Column column = shape.keyColumn(table.property, table.column).orElse(null);
        if (column == null) {
            return leave(table, "its key column is not known; name it in the statement's keyColumn");
        }
        if (!column.holdsIds()) {
            return leave(table, column.name() + " holds neither whole numbers nor text");
        }
        boolean isKey = listed
                ? column.equals(shape.keyColumn(null, null).orElse(column))
                : shape.isKey(column, catalogue.dialect());
        if (!isKey) {
            return leave(table, "a statement's key column " + column.name() + " is not the table's key");
        }
        String generation = shape.generation(column);
        if (generation != null && !listed) {
            return leave(table, generation + TAKE_OVER);
        }
        boolean inferred = table.column == null && !column.isNamedLike(table.property);
        IdColumn id = new IdColumn(
                column.name(),
                catalogue.quote(column.name()),
                shape.columns().indexOf(column),
                inferred,
                !shape.hasUniqueKeyWithout(column));
        return take(table, id, generation != null, catalogue.dialect(), shape.doubt());
    }

    private @Nullable Table take(
            Reference table, IdColumn column, boolean selfGenerating, Dialect dialect, @Nullable String doubt) {
        String name = table.name.folded();
        String key = rules.keyOf(name);
        IdFormat format = rules.formatOf(name);
        KeyColumn target = new KeyColumn(table.name.toString(), column.quotedName());
        Supplier<IdAllocator> allocator = () -> allocators.of(table.configuration, rules);
        IdSource source = format == null
                ? new PlainIds(target, key, () -> allocator.get().sequence(key), adoptions)
                : new BusinessNumbers(target, format, allocator, adoptions);
        String origin = format == null ? "the key \"" + key + "\"" : "the format " + format;
        String caution = doubt == null ? "" : ", and reads its first rows back: " + doubt;
        report(table, "idgen fills " + name + "." + column.name() + " from " + origin + caution + ".");
        Table taken = new Table(
                table.name, column, rules.lists(name), selfGenerating, source, new ReadBack(target, dialect, doubt));
        return decisions.computeIfAbsent(table, same -> Optional.of(taken)).orElse(null);
    }

    private @Nullable Table leave(Reference table, String reason) {
        report(table, "idgen leaves " + table.name.folded() + " alone: " + reason + ".");
        decisions.put(table, Optional.empty());
        return null;
    }

    private void report(Reference table, String decision) {
        if (logged.add(new Logged(table.tenant, decision))) {
            log.info("{} ({})", decision, table.tenant);
        }
    }
}
