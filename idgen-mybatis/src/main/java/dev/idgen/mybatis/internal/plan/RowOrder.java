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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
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
 * <p>MyBatis 3.5 tells which object a row reads. Otherwise the proof is in the witnesses: the values that, in every row,
 * equal a property of the object at that position. Rows with the same witnesses could still have changed places, which
 * does no harm if they are the same in everything else.
 */
final class RowOrder {
    private static final Pattern ROW_NUMBER = Pattern.compile("_\\d+(?=\\.|$)|\\[\\d+]");

    private final Configuration configuration;
    private final KeySlots slots;
    private final BoundValues bound;
    private final ObjectIds ids;
    /** The expressions that, in some row, bind no property of that row's object. */
    private final Set<String> foreign = new HashSet<>();
    /** The variables other than the loop's index, which says nothing about the objects. */
    private final Set<String> variables = new HashSet<>();

    /** There must be as many rows as objects. */
    RowOrder(Configuration configuration, KeySlots slots, BoundValues bound, ObjectIds ids) {
        this.configuration = configuration;
        this.slots = slots;
        this.bound = bound;
        this.ids = ids;
    }

    boolean isProven() {
        if (everyRow(this::readsItsObject)) {
            return true;
        }
        for (int row = 0; row < slots.size(); row++) {
            findForeignExpressions(row);
        }
        // Literals come last, since matching them calls getters that the statement may not use.
        return witnessesSuffice(List.of()) || witnessesSuffice(literalWitnesses());
    }

    private boolean readsItsObject(int row) {
        for (int parameter = firstParameter(row); parameter < endParameter(row); parameter++) {
            if (bound.item(parameter) == ids.owner(row)) {
                return true;
            }
        }
        return false;
    }

    private void findForeignExpressions(int row) {
        MetaObject object = object(row);
        for (int parameter = firstParameter(row); parameter < endParameter(row); parameter++) {
            String expression = bound.expression(parameter);
            Object value = bound.get(parameter);
            if (!holds(object, expression, value)) {
                foreign.add(inAnyRow(parameter));
            }
            if (!expression.contains(".") && !Objects.equals(value, row)) {
                variables.add(inAnyRow(parameter));
            }
        }
    }

    /** What leads to the object is not known, so each end of the expression is tried as its property. */
    private static boolean holds(MetaObject object, String expression, @Nullable Object value) {
        for (int dot = expression.indexOf('.'); dot >= 0; dot = expression.indexOf('.', dot + 1)) {
            if (Objects.deepEquals(read(object, expression.substring(dot + 1)), value)) {
                return true;
            }
        }
        return false;
    }

    private boolean witnessesSuffice(List<Integer> literalColumns) {
        Map<List<?>, List<?>> restByWitnesses = new HashMap<>();
        return everyRow(row -> {
            List<@Nullable Object> witnesses = new ArrayList<>();
            List<@Nullable Object> rest = new ArrayList<>();
            List<Value> values = values(row);
            for (int column = 0; column < values.size(); column++) {
                Value value = values.get(column);
                (literalColumns.contains(column) ? witnesses : rest).add(slots.text(value));
                for (int parameter = value.parameter(); parameter < value.endParameter(); parameter++) {
                    if (foreign.isEmpty() || !foreign.contains(inAnyRow(parameter))) {
                        witnesses.add(Arrays.asList(column, bound.get(parameter)));
                    } else if (bound.expression(parameter).contains(".") || variables.contains(inAnyRow(parameter))) {
                        rest.add(bound.get(parameter));
                    }
                }
            }
            return restByWitnesses.computeIfAbsent(witnesses, first -> rest).equals(rest);
        });
    }

    /** The columns in which {@code ${...}} has written one property of each row's object. */
    private List<Integer> literalWitnesses() {
        List<String> properties = List.of(object(0).getGetterNames());
        return IntStream.range(0, values(0).size())
                .filter(column ->
                        properties.stream().anyMatch(property -> everyRow(row -> spells(row, column, property))))
                .boxed()
                .toList();
    }

    private boolean spells(int row, int column, String property) {
        Value value = column < values(row).size() ? values(row).get(column) : null;
        return value != null
                && value.kind() != Kind.PARAMETER
                && IdType.same(slots.text(value), read(object(row), property));
    }

    private static @Nullable Object read(MetaObject object, String property) {
        try {
            return object.hasGetter(property) ? object.getValue(property) : null;
        } catch (ReflectionException | UnsupportedOperationException e) {
            return null; // It was only a guess that the statement reads this property.
        }
    }

    private String inAnyRow(int parameter) {
        return ROW_NUMBER.matcher(bound.expression(parameter)).replaceAll("");
    }

    private boolean everyRow(IntPredicate test) {
        return IntStream.range(0, slots.size()).allMatch(test);
    }

    private MetaObject object(int row) {
        return configuration.newMetaObject(ids.owner(row));
    }

    private List<Value> values(int row) {
        return slots.get(row).row().values();
    }

    private int firstParameter(int row) {
        return slots.get(row).row().firstParameter();
    }

    private int endParameter(int row) {
        List<Value> values = values(row);
        return values.isEmpty() ? 0 : values.get(values.size() - 1).endParameter();
    }
}
