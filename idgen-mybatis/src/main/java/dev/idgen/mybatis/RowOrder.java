package dev.idgen.mybatis;

import dev.idgen.mybatis.Insert.Kind;
import dev.idgen.mybatis.Insert.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.ibatis.reflection.property.PropertyTokenizer;
import org.apache.ibatis.reflection.wrapper.ObjectWrapper;
import org.jspecify.annotations.Nullable;

/**
 * Added keys go to the rows by position. That is wrong where a {@code <foreach>} walks the objects in another order
 * than the key property does, such as through a sorted copy. The sign of it is a column that binds exactly the
 * objects' values of a property, but in another order.
 */
final class RowOrder {
    private final KeySlots slots;
    private final BoundValues bound;
    private final Ids ids;

    /** There must be as many rows as objects. */
    RowOrder(KeySlots slots, BoundValues bound, Ids ids) {
        this.slots = slots;
        this.bound = bound;
        this.ids = ids;
    }

    boolean differs() {
        if (slots.size() == 1 || rowsNameTheirObjects()) {
            return false;
        }
        for (int column = 0; column < slots.get(0).row().values().size(); column++) {
            if (isShuffled(column)) {
                return true;
            }
        }
        return false;
    }

    private boolean rowsNameTheirObjects() {
        for (int row = 0; row < slots.size(); row++) {
            int first = slots.get(row).row().firstParameter();
            if (first >= bound.size() || bound.item(first) != ids.owner(row)) {
                return false;
            }
        }
        return true;
    }

    private boolean isShuffled(int column) {
        List<@Nullable Object> boundElsewhere = new ArrayList<>();
        Map<@Nullable Object, Integer> heldElsewhere = new HashMap<>();
        PropertyTokenizer property = null;
        for (int row = 0; row < slots.size(); row++) {
            List<Value> values = slots.get(row).row().values();
            if (column >= values.size() || values.get(column).kind() != Kind.PARAMETER) {
                return false;
            }
            int parameter = values.get(column).parameter();
            if (property == null) {
                String expression = bound.expression(parameter);
                property = new PropertyTokenizer(expression.substring(expression.lastIndexOf('.') + 1));
            }
            ObjectWrapper object = ids.properties(row);
            if (!object.hasGetter(property.getName())) {
                return false;
            }
            Object held = object.get(property);
            Object value = bound.get(parameter);
            if (!Objects.equals(held, value)) {
                boundElsewhere.add(value);
                heldElsewhere.merge(held, 1, Integer::sum);
            }
        }
        return !boundElsewhere.isEmpty()
                && boundElsewhere.stream().allMatch(value -> heldElsewhere.merge(value, -1, Integer::sum) >= 0);
    }
}
