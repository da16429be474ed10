package dev.idgen.hibernate.internal.mapping;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.List;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.PersistentClass;
import org.jspecify.annotations.Nullable;

/** The fields and getters that carry mapping annotations. */
public final class Members {
    private Members() {}

    /** Whether {@code member} is the field or the getter of a property. */
    public static boolean maps(Member member, String property) {
        return member instanceof Field
                ? member.getName().equals(property)
                : member.getName().equalsIgnoreCase("get" + property)
                        || member.getName().equals(property); // A record's accessor.
    }

    /** The class and its superclasses; none for an entity without a class. */
    public static List<Class<?>> hierarchy(@Nullable Class<?> type) {
        List<Class<?>> classes = new ArrayList<>();
        for (Class<?> each = type; each != null && each != Object.class; each = each.getSuperclass()) {
            classes.add(each);
        }
        return classes;
    }

    /** Where the id of an entity may be declared. */
    public static List<Class<?>> classesOf(PersistentClass entity) {
        List<Class<?>> classes = new ArrayList<>(hierarchy(entity.getMappedClass()));
        if (entity.getIdentifier() instanceof Component composite && composite.getComponentClassName() != null) {
            classes.addAll(hierarchy(composite.getComponentClass()));
        }
        return classes;
    }

    public static List<AnnotatedElement> declaredBy(Class<?> type) {
        List<AnnotatedElement> members = new ArrayList<>(List.of(type.getDeclaredFields()));
        members.addAll(List.of(type.getDeclaredMethods()));
        return members;
    }
}
