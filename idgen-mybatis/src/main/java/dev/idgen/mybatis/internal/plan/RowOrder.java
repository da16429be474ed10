package dev.idgen.mybatis.internal.plan;

import dev.idgen.internal.table.IdType;
import dev.idgen.mybatis.internal.parameter.BoundValues;
import dev.idgen.mybatis.internal.parameter.ObjectIds;
import dev.idgen.mybatis.internal.sql.Insert.Kind;
import dev.idgen.mybatis.internal.sql.Insert.Value;
import dev.idgen.mybatis.internal.sql.KeySlots;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.ibatis.reflection.MetaObject;
import org.apache.ibatis.reflection.ReflectionException;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Added keys go to the rows by position. That is wrong where a {@code <foreach>} walks the objects in another order
 * than the key property does, such as through a sorted copy. So the order must be proven.
 *
 * <p>MyBatis 3.5 tells which object a row reads. Otherwise the proof is in the traced values: those that, in every row,
 * equal one and the same property of the object at that position. Rows with the same traced values could still have
 * changed places, which does no harm if they are the same in everything else.
 */
record RowOrder(Configuration configuration, KeySlots slots, BoundValues bound, ObjectIds ids) {
    private static final Pattern ROW_NUMBER = Pattern.compile("_\\d+(?=\\.|$)|\\[\\d+]");
    /** Stands among the properties for the loop's index, which says nothing about the objects. */
    private static final String INDEX = "#";

    /**
     * A value that a row binds or spells out.
     *
     * @param source the same in each row for what the statement's text has in one place
     * @param candidates the properties that it may come from
     */
    private record Cell(String source, @Nullable Object value, List<String> candidates) {}

    /** There must be as many rows as objects. */
    boolean isProven() {
        // Literals come last, since tracing them calls getters that the statement may not use.
        return IntStream.range(0, slots.size()).allMatch(this::readsItsObject)
                || tracedValuesSuffice(List.of())
                || tracedValuesSuffice(List.of(object(0).getGetterNames()));
    }

    private boolean readsItsObject(int row) {
        for (Value value : slots.get(row).row().values()) {
            if (value.parameter() < value.endParameter()
                    && bound.item(value.parameter()) == ids.get(row).owner()) {
                return true;
            }
        }
        return false;
    }

    private boolean tracedValuesSuffice(List<String> literalCandidates) {
        List<List<Cell>> rows = IntStream.range(0, slots.size())
                .mapToObj(row -> cells(row, literalCandidates))
                .toList();
        Map<String, List<String>> origins = new HashMap<>();
        for (int i = 0; i < rows.size(); i++) {
            int row = i;
            rows.get(row)
                    .forEach(cell -> origins.computeIfAbsent(cell.source, first -> new ArrayList<>(cell.candidates))
                            .removeIf(property -> !holds(row, property, cell.value)));
        }
        Map<List<?>, List<?>> restByTraced = new HashMap<>();
        for (List<Cell> row : rows) {
            List<Object> traced = new ArrayList<>();
            List<Object> rest = new ArrayList<>();
            for (Cell cell : row) {
                List<String> origin = origins.getOrDefault(cell.source, List.of());
                if (!origin.contains(INDEX)) {
                    (origin.isEmpty() ? rest : traced).add(Arrays.asList(cell.source, cell.value));
                }
            }
            if (!restByTraced.computeIfAbsent(traced, first -> rest).equals(rest)) {
                return false;
            }
        }
        return true;
    }

    private List<Cell> cells(int row, List<String> literalCandidates) {
        List<Cell> cells = new ArrayList<>();
        List<Value> values = slots.get(row).row().values();
        for (int column = 0; column < values.size(); column++) {
            Value value = values.get(column);
            if (value.kind() != Kind.PARAMETER) {
                cells.add(new Cell(String.valueOf(column), slots.text(value), literalCandidates));
            }
            for (int parameter = value.parameter(); parameter < value.endParameter(); parameter++) {
                String expression = bound.expression(parameter);
                String source = column + ":" + ROW_NUMBER.matcher(expression).replaceAll("");
                cells.add(new Cell(source, bound.get(parameter), endsOf(expression)));
            }
        }
        return cells;
    }

    /** What leads to the object is not known, so each end of the expression may be its property. */
    private static List<String> endsOf(String expression) {
        List<String> ends = new ArrayList<>();
        for (int dot = expression.indexOf('.'); dot >= 0; dot = expression.indexOf('.', dot + 1)) {
            ends.add(expression.substring(dot + 1));
        }
        return ends.isEmpty() ? List.of(INDEX) : ends;
    }

    private boolean holds(int row, String property, @Nullable Object value) {
        try {
            MetaObject object = object(row);
            Object held = property.equals(INDEX)
                    ? (Object) row
                    : object.hasGetter(property) ? object.getValue(property) : null;
            return Objects.deepEquals(held, value) || IdType.same(held, value);
        } catch (ReflectionException | UnsupportedOperationException e) {
            return false; // It was only a guess that the statement reads this property.
        }
    }

    private MetaObject object(int row) {
        return configuration.newMetaObject(ids.get(row).owner());
    }
}
