package dev.idgen.mybatis.internal.parameter;

import dev.idgen.IdFormat;
import dev.idgen.internal.table.IdType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.reflection.property.PropertyTokenizer;
import org.apache.ibatis.reflection.wrapper.ObjectWrapper;
import org.jspecify.annotations.Nullable;

/** The id properties of one call's objects: which need an id, filling them, and putting back what was there. */
public final class ObjectIds {
    private final MappedStatement statement;
    private final KeyProperty key;
    private final PropertyTokenizer property;
    private final Entry[] entries;
    private int needed;

    /** What is the same for all objects of one class. */
    private record Access(
            Class<?> owner,
            Class<?> type,
            boolean writable,
            @Nullable IdType idType) {}

    private static final class Entry {
        final Object owner;
        final ObjectWrapper properties;
        final Access access;
        final @Nullable Object original;
        final boolean missingFromMap;

        @Nullable
        Object value;

        @Nullable
        Object drawn;

        boolean needsId;

        Entry(
                Object owner,
                ObjectWrapper properties,
                Access access,
                @Nullable Object original,
                boolean missingFromMap) {
            this.owner = owner;
            this.properties = properties;
            this.access = access;
            this.original = original;
            this.missingFromMap = missingFromMap;
            this.value = original;
        }
    }

    public ObjectIds(MappedStatement statement, KeyProperty key, @Nullable Object parameter) {
        this.statement = statement;
        this.key = key;
        this.property = new PropertyTokenizer(key.name());
        List<Object> owners = KeyOwners.find(statement, key, parameter);
        this.entries = new Entry[owners.size()];
        Access access = null;
        for (int i = 0; i < entries.length; i++) {
            Object owner = owners.get(i);
            ObjectWrapper properties =
                    statement.getConfiguration().newMetaObject(owner).getObjectWrapper();
            if (access == null || access.owner != owner.getClass()) {
                access = access(owner, properties);
            }
            boolean missing = owner instanceof Map<?, ?> && !properties.hasGetter(key.name());
            Object id = missing ? null : properties.get(property);
            entries[i] = new Entry(owner, properties, access, id, missing);
            if (wasUnset(i)) {
                renew(i);
            }
        }
    }

    private Access access(Object owner, ObjectWrapper properties) {
        if (owner instanceof Map<?, ?>) {
            return new Access(owner.getClass(), Object.class, true, IdType.LONG);
        }
        if (properties.isCollection() || !properties.hasGetter(key.name())) {
            throw KeyOwners.noSuchProperty(statement, key, owner, key.name());
        }
        boolean writable = properties.hasSetter(key.name());
        Class<?> type = writable ? properties.getSetterType(key.name()) : properties.getGetterType(key.name());
        return new Access(owner.getClass(), type, writable, IdType.of(type));
    }

    public KeyProperty key() {
        return key;
    }

    public int size() {
        return entries.length;
    }

    /** How many objects get a fresh id. */
    public int needed() {
        return needed;
    }

    public Object owner(int index) {
        return entries[index].owner;
    }

    public @Nullable Object value(int index) {
        return entries[index].value;
    }

    public boolean wasUnset(int index) {
        return IdType.isUnset(entries[index].original);
    }

    /** The fresh id of an object, a number or a business number; null if it keeps its own. */
    public @Nullable Object drawn(int index) {
        return entries[index].drawn;
    }

    /** Gives an object a fresh id although it may have one. */
    public void renew(int index) {
        if (!entries[index].needsId) {
            entries[index].needsId = true;
            needed++;
        }
    }

    public boolean allUnsetAndWritable() {
        for (Entry entry : entries) {
            if (!entry.needsId || !entry.access.writable || entry.access.idType == null) {
                return false;
            }
        }
        return true;
    }

    /**
     * The narrowest type among the objects that need an id. Refuses the call if one of them cannot hold it.
     *
     * @param format null unless the ids are business numbers
     */
    public IdType narrowestType(@Nullable IdFormat format) {
        IdType narrowest = IdType.LONG;
        for (Entry entry : entries) {
            if (!entry.needsId) {
                continue;
            }
            if (!entry.access.writable) {
                throw immutable(entry);
            }
            IdType type = entry.access.idType;
            if (format != null && !entry.access.type.isAssignableFrom(String.class)) {
                throw new Refusal(
                        statement,
                        key + " is a " + entry.access.type.getName() + ", which cannot hold the format " + format,
                        "Make it a String, or remove the table's format");
            }
            if (type == null && format == null) {
                throw new Refusal(
                        statement,
                        key + " is a " + entry.access.type.getName() + ", which cannot hold a number",
                        "Make it a Long, or set the id beforehand and bind it in the INSERT");
            }
            narrowest = type != null && type.maxValue() < narrowest.maxValue() ? type : narrowest;
        }
        return format == null ? narrowest : IdType.STRING;
    }

    /** Hands {@link #needed()} numbers or business numbers to the objects, in order. */
    public void fill(Object[] ids) {
        int next = 0;
        for (Entry entry : entries) {
            if (entry.needsId) {
                Object id = ids[next++];
                IdType type = entry.access.idType;
                set(entry, type != null && id instanceof Number number ? type.box(number.longValue()) : id, id);
            }
        }
    }

    private void set(Entry entry, Object value, Object drawn) {
        try {
            entry.properties.set(property, value);
        } catch (UnsupportedOperationException e) {
            throw immutable(entry);
        }
        entry.value = value;
        entry.drawn = drawn;
    }

    /** Sets ids that serve only to render SQL that is never executed. */
    public void fillWithPlaceholders() {
        fill(LongStream.rangeClosed(1, needed).boxed().toArray());
    }

    /** An object that stands in the list twice fails this, since it holds the later of its two ids. */
    public void requireHeld() {
        for (int i = 0; i < entries.length; i++) {
            Entry entry = entries[i];
            if (entry.needsId && !IdType.same(entry.value, entry.properties.get(property))) {
                throw notHeld(i);
            }
        }
    }

    /** As {@link #restore}, unless the application has changed an id since. */
    public void restoreIfHeld() {
        if (Arrays.stream(entries).allMatch(entry -> IdType.same(entry.value, entry.properties.get(property)))) {
            restore();
        }
    }

    public void restore() {
        for (Entry entry : entries) {
            if (entry.drawn == null) {
                continue;
            }
            if (entry.missingFromMap && entry.owner instanceof Map<?, ?> map) {
                map.remove(key.name());
            } else {
                entry.properties.set(property, entry.original);
            }
            entry.value = entry.original;
            entry.drawn = null;
        }
    }

    private Refusal immutable(Entry entry) {
        return new Refusal(
                statement,
                "the id of an immutable " + entry.owner.getClass().getName() + " cannot be set",
                "Create it with an id from IdSequence.next() and bind that in the INSERT, or make the id writable");
    }

    private Refusal notHeld(int index) {
        for (int other = index + 1; other < entries.length; other++) {
            if (entries[other].owner == entries[index].owner) {
                return new Refusal(
                        statement,
                        "one object stands twice in the list, at " + index + " and " + other
                                + ", and cannot hold two ids",
                        "Pass a separate object for each row");
            }
        }
        return new Refusal(
                statement,
                "the object at " + index + " was given the id " + entries[index].value + " but holds "
                        + entries[index].properties.get(property),
                "Check its setter, and any other plugin that sets " + key);
    }
}
