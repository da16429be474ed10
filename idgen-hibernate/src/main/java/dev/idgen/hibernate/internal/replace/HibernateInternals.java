package dev.idgen.hibernate.internal.replace;

import dev.idgen.hibernate.internal.HibernateSettings;
import dev.idgen.hibernate.internal.Reflection;
import dev.idgen.hibernate.internal.mapping.GenericGenerators;
import jakarta.persistence.GeneratedValue;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.hibernate.Version;
import org.hibernate.boot.model.relational.ExportableProducer;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.boot.spi.InFlightMetadataCollector;
import org.hibernate.generator.Generator;
import org.hibernate.generator.GeneratorCreationContext;
import org.hibernate.id.IdentityGenerator;
import org.hibernate.id.factory.internal.IdentifierGeneratorUtil;
import org.hibernate.id.factory.spi.CustomIdGeneratorCreationContext;
import org.hibernate.mapping.SimpleValue;
import org.jspecify.annotations.Nullable;

/** What replacing a generator needs of Hibernate's internals. Their types differ in 6.6 and 7, hence the reflection. */
final class HibernateInternals {
    static final Reflection INTERNALS = new Reflection(HibernateSettings.REPLACE.name()
            + " does not work with Hibernate " + Version.getVersionString()
            + ". Upgrade idgen, or remove the setting and put @SegmentId in place of @GeneratedValue.");

    private static final boolean IS_6 = Version.getVersionString().startsWith("6.");
    private static final String XML_AWARE_6 = "org.hibernate.annotations.common.reflection.";
    private static final String XML_AWARE_7 = "org.hibernate.models.spi.";

    private HibernateInternals() {}

    /** The annotation that {@code type} itself declares for a property, with orm.xml applied. */
    static Optional<GeneratedValue> generatedValue(InFlightMetadataCollector metadata, Class<?> type, String property) {
        Stream<@Nullable Object> annotations = IS_6
                ? annotationsIn6(metadata.getBootstrapContext(), type, property)
                : annotationsIn7(metadata, type, property);
        return annotations.filter(Objects::nonNull).findFirst().map(GeneratedValue.class::cast);
    }

    private static Stream<@Nullable Object> annotationsIn6(BootstrapContext context, Class<?> type, String property) {
        Object manager = INTERNALS.call(BootstrapContext.class.getName(), "getReflectionManager", context);
        Object details = INTERNALS.call(XML_AWARE_6 + "ReflectionManager", "toXClass", manager, type);
        return Stream.of("field", "property")
                .flatMap(access ->
                        list(INTERNALS.call(XML_AWARE_6 + "XClass", "getDeclaredProperties", details, access)))
                .filter(member -> property.equals(INTERNALS.call(XML_AWARE_6 + "XMember", "getName", member)))
                .map(member -> INTERNALS.call(
                        XML_AWARE_6 + "XAnnotatedElement", "getAnnotation", member, GeneratedValue.class));
    }

    private static Stream<@Nullable Object> annotationsIn7(
            InFlightMetadataCollector metadata, Class<?> type, String property) {
        Object registry =
                INTERNALS.call(InFlightMetadataCollector.class.getName(), "getClassDetailsRegistry", metadata);
        Object details =
                INTERNALS.call(XML_AWARE_7 + "ClassDetailsRegistry", "resolveClassDetails", registry, type.getName());
        return Stream.of("getFields", "getMethods")
                .flatMap(members -> list(INTERNALS.call(XML_AWARE_7 + "ClassDetails", members, details)))
                .filter(member ->
                        property.equals(INTERNALS.call(XML_AWARE_7 + "MemberDetails", "resolveAttributeName", member)))
                .map(member -> INTERNALS.call(
                        XML_AWARE_7 + "AnnotationTarget", "getDirectAnnotationUsage", member, GeneratedValue.class));
    }

    /**
     * Replaces each {@code replaceable} generator that Hibernate builds for {@code id}. The original is built all the
     * same, so its sequence, table or identity column stays in the schema.
     */
    static void replaceGenerator(
            SimpleValue id,
            Predicate<Generator> replaceable,
            BiFunction<Generator, GeneratorCreationContext, Generator> replacement) {
        Method getter = INTERNALS.method(SimpleValue.class.getName(), "getCustomIdGeneratorCreator");
        Object original = INTERNALS.invoke(getter, id);
        Class<?> creator = getter.getReturnType();
        InvocationHandler handler = (self, method, arguments) -> {
            if (!method.getName().equals("createGenerator")) {
                return INTERNALS.invoke(method, Objects.requireNonNullElse(original, id), arguments);
            }
            GeneratorCreationContext context = (GeneratorCreationContext) arguments[0];
            Generator built = original == null
                    ? buildIn6(id, context)
                    : (Generator) Objects.requireNonNull(INTERNALS.invoke(method, original, context));
            Generator unwrapped = GenericGenerators.unwrap(built);
            if (!replaceable.test(unwrapped)) {
                return built;
            }
            // Keeps the original's sequence or table in the schema. 7 has done so while building it.
            if (IS_6 && built instanceof ExportableProducer producer) {
                producer.registerExportables(context.getDatabase());
            }
            return replacement.apply(unwrapped, context);
        };
        INTERNALS.invoke(
                INTERNALS.method(SimpleValue.class.getName(), "setCustomIdGeneratorCreator", creator),
                id,
                Proxy.newProxyInstance(creator.getClassLoader(), new Class<?>[] {creator}, handler));
    }

    private static Generator buildIn6(SimpleValue id, GeneratorCreationContext context) {
        CustomIdGeneratorCreationContext of6 = (CustomIdGeneratorCreationContext) context;
        Generator generator = IdentifierGeneratorUtil.createLegacyIdentifierGenerator(
                id,
                of6.getIdentifierGeneratorFactory(),
                of6.getDatabase().getDialect(),
                null,
                null,
                of6.getRootClass());
        if (generator instanceof IdentityGenerator) {
            id.getColumns().get(0).setIdentity(true);
        }
        return generator;
    }

    private static Stream<?> list(@Nullable Object list) {
        return ((List<?>) Objects.requireNonNull(list)).stream();
    }
}
