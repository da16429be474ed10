package dev.idgen.mybatis.internal.parameter;

import dev.idgen.IdFormat;
import dev.idgen.internal.table.IdType;
import java.util.Collection;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The id properties of one call's objects.
 *
 * @param needing those that get a fresh id, in the order of {@code all}
 */
public record ObjectIds(KeyProperty key, List<ObjectId> all, List<ObjectId> needing) {

    /** The objects that a key property leads to, as if all needed an id. */
    public static ObjectIds of(KeyProperty key, @Nullable Object parameter) {
        List<ObjectId> all = key.idsIn(parameter);
        return new ObjectIds(key, all, all);
    }

    /** The same objects, of which only those need an id that have none or stand at a {@code renewed} index. */
    public ObjectIds keepingIdsExcept(IntPredicate renewed) {
        List<ObjectId> fresh = IntStream.range(0, size())
                .filter(index -> get(index).wasUnset() || renewed.test(index))
                .mapToObj(this::get)
                .toList();
        return fresh.size() == size() ? needing(all) : needing(fresh);
    }

    /** The same objects, of which only those need an id. */
    public ObjectIds needing(List<ObjectId> some) {
        return new ObjectIds(key, all, some);
    }

    public int size() {
        return all.size();
    }

    public ObjectId get(int index) {
        return all.get(index);
    }

    public boolean allUnsetAndWritable() {
        for (int i = 0; i < size(); i++) {
            if (!get(i).wasUnset() || get(i).accessor.type() == null) {
                return false;
            }
        }
        return true;
    }

    /** The narrowest type among the objects that need an id, which is a String for a {@code format}. */
    public IdType narrowestType(@Nullable IdFormat format) {
        return narrowestType(needing, format);
    }

    public static IdType narrowestType(Collection<ObjectId> ids, @Nullable IdFormat format) {
        IdType narrowest = format == null ? IdType.LONG : IdType.STRING;
        for (ObjectId id : ids) {
            IdType type = id.accessor.requireType(format);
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
        for (int i = 0; i < needing.size(); i++) {
            ObjectId id = needing.get(i);
            if (!id.isHeld()) {
                List<Boolean> same =
                        all.stream().map(other -> other.owner == id.owner).toList();
                String places = same.indexOf(true) + " and " + same.lastIndexOf(true);
                String change = " was given " + id.value() + " but holds " + id.accessor.get(id.owner);
                throw same.indexOf(true) < same.lastIndexOf(true)
                        ? key.refusal("leads to one object twice, at " + places, "Pass a separate object for each row")
                        : key.refusal(
                                "of the object at " + all.indexOf(id) + change, "Check its setter, and other plugins");
            }
        }
    }
}
