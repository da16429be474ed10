package dev.idgen.hibernate.internal.replace;

import static dev.idgen.hibernate.internal.HibernateSettings.EXCLUDE_ENTITIES;
import static dev.idgen.hibernate.internal.HibernateSettings.INCLUDE_ENTITIES;
import static dev.idgen.hibernate.internal.HibernateSettings.REPLACE;

import dev.idgen.hibernate.internal.HibernateSettings;
import dev.idgen.hibernate.internal.ids.AnnotationGenerator;
import dev.idgen.hibernate.internal.ids.IdgenService;
import dev.idgen.hibernate.internal.mapping.GenericGenerators;
import dev.idgen.hibernate.internal.mapping.IdMapping;
import dev.idgen.hibernate.internal.mapping.Members;
import dev.idgen.hibernate.internal.mapping.OldGenerator;
import dev.idgen.hibernate.internal.settings.FactorySettings;
import dev.idgen.internal.config.Setting;
import dev.idgen.internal.config.Settings;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.spi.InFlightMetadataCollector;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.generator.Generator;
import org.hibernate.id.enhanced.SequenceStyleGenerator;
import org.hibernate.id.enhanced.TableGenerator;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Property;
import org.hibernate.mapping.RootClass;
import org.hibernate.mapping.SimpleValue;
import org.hibernate.service.ServiceRegistry;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives {@code @GeneratedValue} ids to idgen where the settings ask for it. */
public final class GeneratorReplacement {
    private static final Logger LOG = LoggerFactory.getLogger(GeneratorReplacement.class);

    /** Matched exactly: a subclass may add a prefix or a check digit, which idgen would drop. */
    private static final Set<String> PLAIN_COUNTERS = Set.of(
            "org.hibernate.id.IdentityGenerator",
            "org.hibernate.id.NativeGenerator",
            "org.hibernate.id.enhanced.SequenceStyleGenerator",
            "org.hibernate.id.enhanced.TableGenerator");

    /** Revisions are ordered by their ids, and idgen's are not ordered across nodes. */
    private static final Set<String> REVISION_ANNOTATIONS =
            Set.of("org.hibernate.envers.RevisionNumber", "org.hibernate.annotations.Changelog$ChangesetId");

    private final IdgenService service;
    private final Map<String, Object> given;
    private final Settings settings;
    private final List<String> strategies;
    private final EntityNames included;
    private final EntityNames excluded;

    public GeneratorReplacement(ServiceRegistry services) {
        // Only the factory's own settings. The other names are checked when its allocator is built.
        given = FactorySettings.named(
                services,
                name -> HibernateSettings.ALL.stream().map(Setting::name).anyMatch(name::equals));
        settings = Settings.parse(given, HibernateSettings.ALL, name -> false);
        service = IdgenService.in(services);
        strategies = settings.get(REPLACE);
        included = new EntityNames(INCLUDE_ENTITIES, settings, services);
        excluded = new EntityNames(EXCLUDE_ENTITIES, settings, services);
    }

    public void apply(InFlightMetadataCollector metadata) {
        service.setMappedWith(given);
        for (RootClass entity : chosen(metadata)) {
            IdMapping.idParts(entity).forEach(property -> replace(metadata, entity, property));
        }
    }

    private List<RootClass> chosen(Metadata metadata) {
        return metadata.getEntityBindings().stream()
                .filter(entity -> !strategies.isEmpty() && entity instanceof RootClass)
                .filter(entity -> (included.isEmpty() || included.has(entity)) && !excluded.has(entity))
                .map(PersistentClass::getRootClass)
                .toList();
    }

    private void replace(InFlightMetadataCollector metadata, RootClass entity, Property property) {
        Optional<GenerationType> generated =
                strategyOf(metadata, entity, property).filter(strategy -> strategies.contains(strategy.name()));
        if (generated.isPresent() && property.getValue() instanceof SimpleValue id && !isRevision(entity)) {
            GenerationType strategy = generated.get();
            HibernateInternals.replaceGenerator(
                    id,
                    original -> isPlainCounter(original, id) && !hasInsertWithoutId(entity, original),
                    (original, context) -> {
                        OldGenerator old = OldGenerator.of(original, context.getDatabase());
                        IdMapping mapping = IdMapping.replacing(entity, property, strategy, startAbove(original), old);
                        return AnnotationGenerator.of(mapping, context);
                    });
        }
    }

    /**
     * Hibernate 8 lets a {@code @GenericGenerator} stand alone. It counts as AUTO, like the {@code @GeneratedValue} that
     * it needed before, or the upgrade would hand the entity back to its old generator.
     */
    private static Optional<GenerationType> strategyOf(
            InFlightMetadataCollector metadata, RootClass entity, Property property) {
        return Members.classesOf(entity).stream()
                .flatMap(type -> HibernateInternals.generatedValue(metadata, type, property.getName()).stream())
                .map(GeneratedValue::strategy)
                .findFirst()
                .or(() -> Optional.of(GenerationType.AUTO)
                        .filter(auto -> GenericGenerators.hasNameless(entity, property)));
    }

    private static boolean isPlainCounter(Generator generator, SimpleValue id) {
        return PLAIN_COUNTERS.contains(generator.getClass().getName())
                && id.getType().getReturnedClass() != UUID.class;
    }

    /** An {@code @SQLInsert} that was written for an identity column has no parameter for the id. */
    private static boolean hasInsertWithoutId(RootClass root, Generator original) {
        return original.generatedOnExecution()
                && root.getSubclassClosure().stream()
                        .anyMatch(entity -> entity.getCustomSQLInsert() != null
                                && entity.getTable().equals(root.getTable()));
    }

    /** An {@code initialValue} often keeps the low ids free for seed data that comes later. */
    private static long startAbove(Generator original) {
        long first = 1;
        if (original instanceof SequenceStyleGenerator sequence) {
            first = sequence.getDatabaseStructure().getInitialValue();
        } else if (original instanceof TableGenerator table) {
            first = table.getInitialValue();
        }
        return first > 1 ? first - 1 : IdMapping.NO_START;
    }

    private static boolean isRevision(RootClass entity) {
        return Members.hierarchy(entity.getMappedClass()).stream()
                .flatMap(type -> Members.declaredBy(type).stream())
                .flatMap(member -> Stream.of(member.getAnnotations()))
                .anyMatch(annotation -> REVISION_ANNOTATIONS.contains(
                        annotation.annotationType().getName()));
    }

    /** Runs at the factory's start, when all entities and their generators are known. */
    public void check(Metadata metadata, List<IdMapping> mappings, SessionFactoryImplementor factory) {
        // Quarkus maps the entities before it has all of its configuration.
        if (!given.equals(service.mappedWith())) {
            throw new IllegalArgumentException("The entities were mapped with the settings " + service.mappedWith()
                    + ", so " + given + " came too late. In Quarkus, set idgen.hibernate.* without a prefix, in"
                    + " application.properties or the environment.");
        }
        included.check(metadata);
        excluded.check(metadata);
        if (!included.isEmpty() && !settings.isSet(REPLACE)) {
            throw new IllegalArgumentException(INCLUDE_ENTITIES.name() + " has no effect without " + REPLACE.name()
                    + ". Set that to the strategies to replace, or to none.");
        }
        for (RootClass entity : chosen(metadata)) {
            if (included.has(entity) && mappings.stream().map(IdMapping::entity).noneMatch(entity::equals)) {
                throw IdMapping.error(
                        entity,
                        INCLUDE_ENTITIES.name() + " names it, but it has no @GeneratedValue with a strategy in "
                                + REPLACE.name() + " " + strategies + ". UUIDs, custom generators, revision"
                                + " entities and identity columns with an @SQLInsert are never replaced.");
            }
        }
        List<IdMapping> replaced =
                mappings.stream().filter(mapping -> mapping.replaces() != null).toList();
        if (!strategies.isEmpty()) {
            LOG.info("idgen replaces the id generators of {} entities", replaced.size());
        }
        if (!replaced.isEmpty()) {
            factory.addObserver(new IdentityCheck(factory, replaced));
        }
    }
}
