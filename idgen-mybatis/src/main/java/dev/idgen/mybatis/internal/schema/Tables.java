package dev.idgen.mybatis.internal.schema;

import dev.idgen.IdFormat;
import dev.idgen.internal.table.KeyColumn;
import dev.idgen.internal.table.KeyTables;
import dev.idgen.internal.table.TableBindings;
import dev.idgen.mybatis.internal.config.Allocators;
import dev.idgen.mybatis.internal.config.MyBatisSettings;
import dev.idgen.mybatis.internal.schema.Table.Details;
import dev.idgen.mybatis.internal.schema.TableShape.Column;
import dev.idgen.mybatis.internal.sql.Dialect;
import dev.idgen.mybatis.internal.sql.SqlName;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLSyntaxErrorException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The tables that all sessions have met under one state of the settings. Each is read from the catalogue once. */
public final class Tables {
    static final String TAKE_OVER = ". List it in " + MyBatisSettings.TABLES.name() + " to take it over";

    private static final Logger log = LoggerFactory.getLogger("dev.idgen.mybatis.SegmentIdInterceptor");
    private static final int GENERATION = 2048;
    /** Another process may give a table a namesake in a new schema, so "there is none" is not believed for ever. */
    private static final long NAMESAKES_LIFETIME = TimeUnit.MINUTES.toNanos(1);

    private final MyBatisSettings settings;
    private final Allocators allocators;
    private final BoundedCache<Reference, Table> tables = new BoundedCache<>(GENERATION, table -> 1);
    private final BoundedCache<Reference, Namesakes> namesakes = new BoundedCache<>(GENERATION, answer -> 1);
    private final BoundedCache<String, Object> logged = new BoundedCache<>(GENERATION, mark -> 1);

    record Reference(Configuration configuration, Tenant tenant, SqlName name) {}

    private record Namesakes(boolean exist, long askedAt) {}

    public Tables(MyBatisSettings settings, Allocators allocators) {
        this.settings = settings;
        this.allocators = allocators;
    }

    public MyBatisSettings settings() {
        return settings;
    }

    /** A statement has run that may have created a table. */
    public void forgetNamesakes() {
        namesakes.clear();
    }

    /** Whether it is worth a round trip to ask the connection for its schema. */
    boolean dependsOnSchema(Reference table, SessionDatabase database) throws SQLException {
        Namesakes known = namesakes.get(table);
        long now = System.nanoTime();
        if (known == null || (!known.exist && now - known.askedAt > NAMESAKES_LIFETIME)) {
            boolean matters = table.name.qualifier() == null && reasonToSkip(table, database.dialect()) == null;
            known = new Namesakes(matters && new Catalogue(database.get()).dependsOnSchema(table.name), now);
            namesakes.put(table, known);
        }
        return known.exist;
    }

    @Nullable
    Table known(Reference reference) {
        Table table = tables.get(reference);
        if (table != null && table.wasTakenByMistake()) {
            table = leave(reference, "something that the catalogue does not show, such as a trigger, sets its keys");
            tables.put(reference, table);
        }
        return table;
    }

    /** A missing table may yet be created, so it is not remembered. */
    Table read(Reference reference, SessionDatabase database) throws SQLException {
        Table table = judge(reference, database);
        return table.isMissing() ? table : tables.add(reference, table);
    }

    /** An insert into a table that the catalogue does not show has succeeded, so it is a synonym or the like. */
    void confirm(Reference missing) {
        tables.add(missing, Table.leftAlone(missing.name, false));
    }

    private @Nullable String reasonToSkip(Reference table, Dialect dialect) {
        String name = table.name.folded();
        if (settings.excludes(name)) {
            return "it is in " + MyBatisSettings.EXCLUDE_TABLES.name();
        }
        return dialect.showsKeyGeneration() || settings.lists(name)
                ? null
                : "it cannot tell whether this kind of database generates the keys" + TAKE_OVER;
    }

    private Table judge(Reference table, SessionDatabase database) throws SQLException {
        String reason = reasonToSkip(table, database.dialect());
        if (reason != null) {
            return leave(table, reason);
        }
        boolean listed = settings.lists(table.name.folded());
        Catalogue catalogue = new Catalogue(database.get());
        if (!listed && !catalogue.showsKeyGeneration()) {
            return new Table(table.name, null, false, why -> warnOfShards(table, why));
        }
        TableShape shape;
        try {
            shape = catalogue.read(table.name);
        } catch (SQLSyntaxErrorException | SQLFeatureNotSupportedException e) {
            // Some databases speak MySQL's protocol but lack parts of its catalogue. Their inserts must go on working.
            if (listed) {
                throw e;
            }
            return leave(table, "its catalogue cannot be read: " + e.getMessage());
        }
        if (shape == null && !listed) {
            report(table, "the database's catalogue does not show it");
            return Table.leftAlone(table.name, true);
        }
        TableShape known = shape == null ? catalogue.query(table.name) : shape;
        String quote = catalogue.identifierQuote();
        Function<Column, IdColumn> binder = column -> take(table, known, column, Catalogue.quote(column.name(), quote));
        return new Table(
                table.name, new Details(known, database.dialect(), listed, binder), false, why -> report(table, why));
    }

    private void warnOfShards(Reference table, String reason) {
        String message = "idgen leaves " + table.name.folded() + " alone: behind ShardingSphere or Vitess, " + reason
                + ". If each shard counts by itself, ids will repeat" + TAKE_OVER + ", or in "
                + MyBatisSettings.EXCLUDE_TABLES.name() + " to silence this warning.";
        once(message, () -> log.warn(message));
    }

    private IdColumn take(Reference table, TableShape shape, Column column, String quotedName) {
        String name = table.name.folded();
        KeyColumn written = new KeyColumn(table.name.toString(), quotedName);
        IdFormat format = settings.formatOf(name);
        String key = settings.keyOf(name);
        String origin = format == null ? "the key \"" + key + "\"" : "the format " + format;
        String caution = shape.doubt() == null ? "" : ", and reads its first rows back: " + shape.doubt();
        String message =
                "idgen fills " + name + "." + column.name() + " from " + origin + caution + ". (" + table.tenant + ")";
        return new IdColumn(shape, column, written, settings.lists(name), format, key, () -> {
            once(message, () -> log.info(message));
            TableBindings bindings = allocators.bindings(table.configuration, settings);
            return format == null
                    ? bindings.ids(table.tenant, written, key, tablesOn(key, table))
                    : bindings.numbers(table.tenant, written, format, tablesWith(format, table));
        });
    }

    private KeyTables tablesOn(String key, Reference beside) {
        return settings.isShared(key)
                ? others(
                        beside,
                        name -> settings.formatOf(name) == null
                                && settings.keyOf(name).equalsIgnoreCase(key))
                : KeyTables.NONE;
    }

    private KeyTables tablesWith(IdFormat format, Reference beside) {
        return others(beside, name -> format.toString().equals(String.valueOf(settings.formatOf(name))));
    }

    private KeyTables others(Reference table, Predicate<String> sharesCounter) {
        String own = table.name.folded();
        return connection -> new Catalogue(connection)
                .keyColumns(
                        table.name, name -> !name.equals(own) && !settings.excludes(name) && sharesCounter.test(name));
    }

    private Table leave(Reference table, String reason) {
        report(table, reason);
        return Table.leftAlone(table.name, false);
    }

    private void report(Reference table, String reason) {
        String message = "idgen leaves " + table.name.folded() + " alone: " + reason + ". (" + table.tenant + ")";
        once(message, () -> log.info(message));
    }

    private void once(String message, Runnable logging) {
        Object mark = new Object();
        if (logged.get(message) == null && logged.add(message, mark) == mark) {
            logging.run();
        }
    }
}
