package dev.idgen.mybatis.internal.parameter;

import dev.idgen.IdFormat;
import dev.idgen.internal.table.IdType;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.ibatis.mapping.MappedStatement;
import org.jspecify.annotations.Nullable;

/**
 * The id properties of one call's objects.
 *
 * @param needing those that get a fresh id, in the order of {@code all}
 */
public record ObjectIds(MappedStatement statement, KeyProperty key, List<ObjectId> all, List<ObjectId> needing) {
    /** The objects that a key property leads to. Those whose id is unset need one. */
    public static ObjectIds of(MappedStatement statement, KeyProperty key, @Nullable Object parameter) {
        List<Object> owners = KeyOwners.find(statement, key, parameter);
        ObjectId[] ids = new ObjectId[owners.size()];
        boolean allUnset = true;
        for (int i = 0; i < ids.length; i++) {
            ids[i] = new ObjectId(statement, key, owners.get(i));
            allUnset &= ids[i].wasUnset();
        }
        List<ObjectId> all = Arrays.asList(ids);
        return new ObjectIds(
                statement,
                key,
                all,
                allUnset ? all : all.stream().filter(ObjectId::wasUnset).toList());
    }

    /** The same objects, of which those at the chosen indexes get a fresh id although they have one. */
    public ObjectIds renewing(IntPredicate chosen) {
        List<ObjectId> fresh = IntStream.range(0, size())
                .filter(index -> get(index).wasUnset() || chosen.test(index))
                .mapToObj(this::get)
                .toList();
        return new ObjectIds(statement, key, all, fresh);
    }

    public int size() {
        return all.size();
    }

    public ObjectId get(int index) {
        return all.get(index);
    }

    public boolean allUnsetAndWritable() {
        for (ObjectId id : all) {
            if (!id.wasUnset() || !id.holdsNumbers()) {
                return false;
            }
        }
        return true;
    }

    /** The narrowest type among the objects that need an id, which is a String for a {@code format}. */
    public IdType narrowestType(@Nullable IdFormat format) {
        IdType narrowest = format == null ? IdType.LONG : IdType.STRING;
        for (ObjectId id : needing) {
            IdType type = id.requireType(format);
            narrowest = type.maxValue() < narrowest.maxValue() ? type : narrowest;
        }
        return narrowest;
    }

    /** Hands numbers or business numbers to the objects that need them, in order. */
    public void fill(Object[] ids) {
        for (int i = 0; i < ids.length; i++) {
            needing.get(i).fill(ids[i]);
        }
    }

    public void restore() {
        all.forEach(ObjectId::restore);
    }

    /** An object that stands in the list twice fails this, since it holds the later of its two ids. */
    public void requireHeld() {
        for (ObjectId id : needing) {
            if (!IdType.same(id.value(), id.held())) {
                throw notHeld(id, all.indexOf(id));
            }
        }
    }

    private Refusal notHeld(ObjectId id, int index) {
        for (int other = index + 1; other < all.size(); other++) {
            if (all.get(other).owner() == id.owner()) {
                return new Refusal(
                        statement,
                        "one object stands twice in the list, at " + index + " and " + other
                                + ", and cannot hold two ids",
                        "Pass a separate object for each row");
            }
        }
        return new Refusal(
                statement,
                "the object at " + index + " was given the id " + id.value() + " but holds " + id.held(),
                "Check its setter, and any other plugin that sets " + key);
    }
}
