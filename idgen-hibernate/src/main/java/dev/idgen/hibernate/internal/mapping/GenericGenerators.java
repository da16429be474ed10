package dev.idgen.hibernate.internal.mapping;

import dev.idgen.hibernate.SegmentIdGenerator;
import dev.idgen.hibernate.internal.Reflection;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.hibernate.annotations.GenericGenerator;
import org.hibernate.generator.Generator;
import org.hibernate.mapping.Property;
import org.hibernate.mapping.RootClass;

/** Reads {@code @GenericGenerator} in both of its forms. Hibernate 8 has removed its name and its strategy. */
@SuppressWarnings({"deprecation", "removal"}) // In 6.6 and 7.
public final class GenericGenerators {
    private static final String WRAPPER = "org.hibernate.id.GenericGeneratorGeneration";

    private GenericGenerators() {}

    /** Whether the property has the annotation in its new form, which needs no {@code @GeneratedValue}. */
    public static boolean hasNameless(RootClass entity, Property property) {
        return Members.classesOf(entity).stream()
                .flatMap(type -> Members.declaredBy(type).stream())
                .filter(member -> Members.maps((Member) member, property.getName()))
                .map(member -> member.getAnnotation(GenericGenerator.class))
                .anyMatch(generator -> generator != null && nameOf(generator).isEmpty());
    }

    /** The generator that the annotation names. Hibernate 8 wraps it in another. */
    public static Generator unwrap(Generator generator) {
        return generator.getClass().getName().equals(WRAPPER)
                ? (Generator) Objects.requireNonNull(Reflection.REQUIRED.call(WRAPPER, "getDelegate", generator))
                : generator;
    }

    static boolean isOurs(GenericGenerator generator) {
        return generator.type() == SegmentIdGenerator.class
                || text(generator, "strategy").equals(SegmentIdGenerator.class.getName());
    }

    /** Empty in Hibernate 8. */
    static String nameOf(GenericGenerator generator) {
        return text(generator, "name");
    }

    private static String text(GenericGenerator generator, String attribute) {
        Optional<Method> declared = Stream.of(GenericGenerator.class.getMethods())
                .filter(method -> method.getName().equals(attribute))
                .findFirst();
        return declared.map(method -> (String) Reflection.REQUIRED.invoke(method, generator))
                .orElse("");
    }
}
