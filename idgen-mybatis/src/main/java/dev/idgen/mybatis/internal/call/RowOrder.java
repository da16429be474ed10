package dev.idgen.mybatis.internal.call;

import dev.idgen.internal.table.IdType;
import dev.idgen.mybatis.internal.parameter.ObjectIds;
import dev.idgen.mybatis.internal.plan.RenderedSql;
import dev.idgen.mybatis.internal.sql.Insert.Row;
import dev.idgen.mybatis.internal.sql.Insert.Value;
import dev.idgen.mybatis.internal.sql.Insert.ValueKind;
import dev.idgen.mybatis.internal.sql.KeySlots;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.ibatis.binding.BindingException;
import org.apache.ibatis.reflection.MetaObject;
import org.apache.ibatis.reflection.ReflectionException;
import org.jspecify.annotations.Nullable;

/**
 * Added keys go to the rows by position. That is wrong where a {@code <foreach>} walks the objects in another order
 * than the key property does, such as through a sorted copy. So the order must be proven.
 *
 * <p>MyBatis 3.5 tells which object a row reads. Otherwise the proof is in the traced values: those that, in every row,
 * equal one and the same property of the object at that position. Rows with the same traced values could still have
 * changed places, which does no harm if they are the same in everything else.
 */
record RowOrder(RenderedSql rendered, KeySlots slots, ObjectIds ids) {

    private static final Pattern ROW_NUMBER = Pattern.compile("_\\d+(?=\\.|$)|\\[\\d+]");

    /** Stands among the properties for the loop's index, which says nothing about the objects. */
    private static final String INDEX = "#";

    /** There must be as many rows as objects. */
    boolean isProven() {
        // Literals come last, since tracing them calls getters that the statement may not use.
        return IntStream.range(0, slots.size()).allMatch(this::readsItsObject)
                || tracedValuesSuffice(List.of())
                || tracedValuesSuffice(List.of(object(0).getGetterNames()));
    }

    /** Where the rows omit the key, each row's markers run from the key's place to the next row's. */
    private boolean readsItsObject(int row) {
        int end = row + 1 < slots.size()
                ? slots.marker(row + 1)
                : rendered.mappings().size();
        for (int marker = slots.marker(row); slots.kind(row) == ValueKind.OMITTED && marker < end; marker++) {
            if (rendered.item(marker) == ids.get(row).owner) {
                return true;
            }
        }
        return false;
    }

    /** It keeps no row unless it must, since there may be very many. */
    @SuppressWarnings("NullAway") // Each place of a row has its origins.
    private boolean tracedValuesSuffice(List<String> literalOrigins) {
        Map<String, List<String>> origins = new HashMap<>();
        Set<String> varying = new HashSet<>();
        Map<String, @Nullable Object> first = trace(0, slots.rows().next(), literalOrigins, origins);
        Iterator<Row> rows = slots.rows();
        for (int row = 0; rows.hasNext(); row++) {
            Map<String, @Nullable Object> values = trace(row, rows.next(), literalOrigins, origins);
            origins.keySet().stream()
                    .filter(place -> !Objects.equals(values.get(place), first.get(place))
                            || values.containsKey(place) != first.containsKey(place))
                    .forEach(varying::add);
        }
        return varying.stream().noneMatch(place -> origins.get(place).isEmpty())
                || tracedValuesDecideTheRest(literalOrigins, origins);
    }

    /** Whether rows with the same traced values are the same in everything else. */
    @SuppressWarnings("NullAway") // Each place of a row has its origins.
    private boolean tracedValuesDecideTheRest(List<String> literalOrigins, Map<String, List<String>> origins) {
        Map<Map<?, ?>, Map<?, ?>> rowsByTraced = new HashMap<>();
        Iterator<Row> rows = slots.rows();
        for (int row = 0; rows.hasNext(); row++) {
            Map<String, @Nullable Object> values = trace(row, rows.next(), literalOrigins, origins);
            values.keySet().removeIf(place -> origins.get(place).contains(INDEX));
            Map<String, @Nullable Object> traced = new HashMap<>(values);
            traced.keySet().removeIf(place -> origins.get(place).isEmpty());
            if (!rowsByTraced.computeIfAbsent(traced, same -> values).equals(values)) {
                return false;
            }
        }
        return true;
    }

    /**
     * What a row binds or spells out, by a place that is the same in each row for what the statement's text has once.
     *
     * @param origins keeps, for each place, the properties that have held its value in every row so far
     */
    private Map<String, @Nullable Object> trace(
            int row, Row written, List<String> literals, Map<String, List<String>> origins) {
        Map<String, @Nullable Object> found = new HashMap<>();
        List<Value> values = written.values();
        for (int column = 0; column < values.size(); column++) {
            Value value = values.get(column);
            if (value.kind() != ValueKind.PARAMETER) {
                found.put(column + "", rendered.plan().parsed().text(value));
                origins.putIfAbsent(column + "", new ArrayList<>(literals));
            }
            for (int marker = value.parameter(); marker < value.endParameter(); marker++) {
                String expression = rendered.expression(marker);
                String place = column + ":" + ROW_NUMBER.matcher(expression).replaceAll("");
                found.put(place, rendered.value(marker));
                origins.computeIfAbsent(place, first -> endsOf(expression));
            }
        }
        origins.forEach((place, kept) ->
                kept.removeIf(origin -> found.containsKey(place) && !holds(row, origin, found.get(place))));
        return found;
    }

    /** What leads to the object is not known, so each end of the expression may be its property. */
    private static List<String> endsOf(String expression) {
        List<String> ends = new ArrayList<>(expression.contains(".") ? List.of() : List.of(INDEX));
        for (int dot = expression.indexOf('.'); dot >= 0; dot = expression.indexOf('.', dot + 1)) {
            ends.add(expression.substring(dot + 1));
        }
        return ends;
    }

    private boolean holds(int row, String property, @Nullable Object value) {
        try {
            Object held = property.equals(INDEX) ? (Object) row : object(row).getValue(property);
            return Objects.deepEquals(held, value) || IdType.same(held, value);
        } catch (ReflectionException | BindingException | UnsupportedOperationException e) {
            return false; // It was only a guess that the statement reads this property.
        }
    }

    private MetaObject object(int row) {
        return rendered.statement().mapped.getConfiguration().newMetaObject(ids.get(row).owner);
    }
}
