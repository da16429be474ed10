package dev.idgen.mybatis.internal.plan;

import dev.idgen.mybatis.internal.parameter.MyBatisVersion;
import dev.idgen.mybatis.internal.parameter.Refusal;
import dev.idgen.mybatis.internal.sql.Insert.Row;
import dev.idgen.mybatis.internal.sql.Insert.ValueKind;
import dev.idgen.mybatis.internal.sql.KeySlots;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.ParameterMapping;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * A statement's SQL for one state of its parameter, with the values that it binds.
 */
public record RenderedSql(
        MapperStatement statement,
        InsertPlan plan,
        BoundSql sql,
        @Nullable Object parameter) {

    public List<ParameterMapping> mappings() {
        return sql.getParameterMappings();
    }

    /** What stood in the marker's {@code #{...}}, as MyBatis has rewritten it. */
    public String expression(int marker) {
        return mappings().get(marker).getProperty();
    }

    /** Whether a marker reads a property of that name, of whichever object. */
    public boolean readsPropertyNamed(int marker, String property) {
        return ("." + expression(marker)).endsWith("." + property);
    }

    /** The value that MyBatis will bind to a marker. */
    public @Nullable Object value(int marker) {
        Configuration configuration = statement.mapped.getConfiguration();
        if (MyBatisVersion.hasValue(mappings().get(marker))) {
            return MyBatisVersion.value(mappings().get(marker));
        } else if (sql.hasAdditionalParameter(expression(marker))) {
            return sql.getAdditionalParameter(expression(marker));
        }
        boolean isValue = parameter == null || MyBatisVersion.hasTypeHandler(configuration, parameter.getClass());
        return isValue ? parameter : configuration.newMetaObject(parameter).getValue(expression(marker));
    }

    /** Whether a marker binds that very property of that very object. This is much quicker to tell than its value. */
    public boolean reads(int marker, Object owner, String property) {
        String expression = marker < mappings().size() ? expression(marker) : "";
        if (expression.equals(property)) {
            boolean captured = MyBatisVersion.hasValue(mappings().get(marker));
            return parameter == owner
                    && !captured
                    && !sql.getAdditionalParameters().containsKey(property);
        }
        int dot = expression.length() - property.length() - 1;
        return expression.endsWith(property) && expression.indexOf('.') == dot && item(marker) == owner;
    }

    /** The {@code <foreach>} item that a marker reads a property of. Only MyBatis 3.5 keeps these. */
    public @Nullable Object item(int marker) {
        String expression = expression(marker);
        return sql.getAdditionalParameters().get(expression.substring(0, Math.max(0, expression.indexOf('.'))));
    }

    /** The objects whose properties a row binds, such as {@code order} for {@code #{order.customer}}. */
    public Stream<Object> ownersIn(Row row) {
        int end = row.values().isEmpty()
                ? 0
                : row.values().get(row.values().size() - 1).endParameter();
        return IntStream.range(row.firstParameter(), end).mapToObj(this::owner).flatMap(Stream::ofNullable);
    }

    private @Nullable Object owner(int marker) {
        int dot = expression(marker).indexOf('.');
        if (dot < 0) {
            return parameter;
        }
        String name = expression(marker).substring(0, dot);
        if (sql.hasAdditionalParameter(name)) {
            return sql.getAdditionalParameter(name);
        }
        return parameter instanceof Map<?, ?> arguments
                ? statement.mapped.getConfiguration().newMetaObject(arguments).getValue(name)
                : parameter;
    }

    /** Whether the row's key is a marker whose value is known. */
    public boolean binds(KeySlots slots, int row) {
        return slots.kind(row) == ValueKind.PARAMETER && markersMatchValues();
    }

    /** The key that a row binds or spells out. Null if the markers cannot be matched with the values. */
    public @Nullable Object keyOf(KeySlots slots, int row) {
        if (slots.kind(row) != ValueKind.PARAMETER) {
            return plan.parsed().text(slots.value(row));
        }
        return slots.marker(row) < mappings().size() ? value(slots.marker(row)) : null;
    }

    public boolean lacksKeys(KeySlots slots) {
        return slots.blanks() > 0 || IntStream.range(0, slots.size()).anyMatch(row -> keyOf(slots, row) == null);
    }

    /**
     * Whether objects get the target's ids before the INSERT. They do not with a select key whose parameter is a list of
     * plain values or only holds the rows: that gets its id afterwards, as it did from the database.
     */
    public boolean fillsObjectsFirst(Target target, boolean objectForEachRow) {
        return target.mayTakeObjectIds() && (statement.selectKey == null || objectForEachRow);
    }

    public boolean markersMatchValues() {
        return plan.parsed().parameters() == mappings().size();
    }

    public Refusal refusal(String cause, String fix) {
        return statement.refusal(cause, fix);
    }
}
