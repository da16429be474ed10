package dev.idgen.cli.tables;

import dev.idgen.cli.terminal.CommandException;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.schema.Catalog;
import dev.idgen.internal.schema.SqlName;
import dev.idgen.internal.schema.TablePattern;
import dev.idgen.internal.schema.TableRule;
import dev.idgen.internal.schema.TableRules;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The mixin that says which key and which column belong to a table, where the usual ones do not. */
public final class TableOptions {
    @Option(
            names = "--key",
            paramLabel = "TABLE=KEY",
            description =
                    "A table's key, if it is not the table's name, as in 'orders_*=orders'. The first match wins.")
    List<String> keys = new ArrayList<>();

    @Option(
            names = "--column",
            paramLabel = "TABLE=COLUMN",
            description = "The column that takes a table's ids, if it is not the generated one or the primary key.")
    Map<String, String> columns = new LinkedHashMap<>();

    /** Every table of the schema that the connection is in. Throws if an option names none of them. */
    public List<AppTable> read(Connection connection) throws SQLException {
        List<TableRule<String>> keyRules = keys.stream()
                .flatMap(pairs -> TableRules.TABLE_KEYS.renamed("--key").parse(pairs).stream())
                .toList();
        List<TableRule<String>> columnRules = columns.entrySet().stream()
                .map(pair -> new TableRule<>(TablePattern.of(pair.getKey()), pair.getValue()))
                .toList();
        Catalog catalog = new Catalog(connection);
        List<AppTable> tables = new ArrayList<>();
        for (SqlName name : catalog.tables()) {
            tables.add(new AppTable(
                    catalog,
                    name,
                    TableRule.apply(keyRules, name.folded()),
                    TableRule.apply(columnRules, name.folded())));
        }
        keyRules.forEach(rule -> requireMatch(rule.tables(), tables));
        columnRules.forEach(rule -> requireMatch(rule.tables(), tables));
        return tables;
    }

    /** Reads lists of names and patterns as the settings do. Throws if one matches none of the tables. */
    public static List<TablePattern> patterns(String option, List<String> given, List<AppTable> tables) {
        List<TablePattern> patterns = given.stream()
                .flatMap(list -> TableRules.TABLES.renamed(option).parse(list).stream())
                .toList();
        patterns.forEach(pattern -> requireMatch(pattern, tables));
        return patterns;
    }

    /** A pattern ignores its schema, so with one it could select a namesake of the table that was meant. */
    private static void requireMatch(TablePattern pattern, List<AppTable> tables) {
        if (pattern.schema().isPresent() || tables.stream().noneMatch(table -> table.matches(pattern))) {
            throw new CommandException("There is no table " + Keys.quote(pattern.toString())
                    + " in the schema that the database's URL selects. Give its name without a schema.");
        }
    }
}
