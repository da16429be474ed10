package dev.idgen.mybatis.internal.table;

import dev.idgen.internal.schema.Column;
import dev.idgen.internal.schema.OtherKeySource;
import dev.idgen.internal.schema.TableRules;
import dev.idgen.internal.schema.TableShape;
import dev.idgen.internal.table.IdSource;
import dev.idgen.internal.table.TableBindings;
import dev.idgen.mybatis.internal.sql.Syntax;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Connects the columns of one table to their counter, each once. */
record IdColumns(
        Tables tables,
        Tables.Reference table,
        TableShape shape,
        Syntax syntax,
        ReadBack readBack,
        Map<Column, IdColumn> connected) {
    IdColumns(Tables tables, Tables.Reference table, TableShape shape, Syntax syntax) {
        this(tables, table, shape, syntax, new ReadBack(shape.otherKeySource()), new ConcurrentHashMap<>());
    }

    IdColumn of(Column column) {
        return connected.computeIfAbsent(column, this::connect);
    }

    void logLeftAlone(String reason) {
        tables.logDecision(table, "idgen leaves " + table.name().folded() + " alone: " + reason);
    }

    private IdColumn connect(Column column) {
        TableRules rules = tables.rules();
        String name = table.name().folded();
        ColumnIds ids = new ColumnIds(() -> bind(column), rules.names(name));
        return new IdColumn(
                table.name(),
                shape,
                syntax,
                column,
                rules.names(name),
                rules.formatOf(name),
                rules.counterOf(name),
                readBack,
                ids);
    }

    private IdSource bind(Column column) {
        TableRules rules = tables.rules();
        String name = table.name().folded();
        OtherKeySource other = shape.otherKeySource();
        String caution = other.mayReplaceIds() ? ", and reads its first rows back: " + other.description() : "";
        tables.logDecision(
                table,
                "idgen fills " + name + "." + column.name() + " from " + rules.describeCounterOf(name) + caution);
        Object tenant = Arrays.asList(table.url(), table.catalog(), table.schema());
        TableBindings bindings = tables.allocators.bindings(table.configuration(), tables.settings);
        return rules.bind(bindings, tenant, table.name(), column.quotedName());
    }
}
