package dev.idgen.hibernate.internal.mapping;

import dev.idgen.hibernate.SegmentId;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.MapsId;
import jakarta.persistence.SequenceGenerator;
import jakarta.persistence.TableGenerator;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.hibernate.annotations.GenericGenerator;
import org.hibernate.annotations.Parameter;
import org.hibernate.boot.Metadata;
import org.hibernate.mapping.PersistentClass;

/**
 * Finds annotations that ask for idgen and that Hibernate has ignored. Hibernate gives no warning: it takes the ids from
 * a sequence of its own, or expects the application to set them.
 */
@SuppressWarnings({"deprecation", "removal"}) // @GenericGenerator
public final class MappingCheck {
    private final List<IdMapping> mappings;
    // Generator names may be global, so they are gathered from all entities.
    private final Set<String> ourNames = new HashSet<>();
    private final Set<String> otherNames = new HashSet<>();

    private MappingCheck(List<IdMapping> mappings) {
        this.mappings = mappings;
    }

    public static void run(Metadata metadata, List<IdMapping> mappings) {
        // A replaced id would get the default key, so an ignored annotation on it is still an error.
        MappingCheck check = new MappingCheck(
                mappings.stream().filter(mapping -> mapping.replaces() == null).toList());
        metadata.getEntityBindings().forEach(check::gatherGenerators);
        metadata.getEntityBindings().forEach(check::checkMembers);
    }

    private void gatherGenerators(PersistentClass entity) {
        for (Class<?> type : Members.classesOf(entity)) {
            List<AnnotatedElement> places = new ArrayList<>(Members.declaredBy(type));
            places.add(type);
            places.add(type.getPackage());
            for (AnnotatedElement place : places) {
                for (GenericGenerator generator : place.getAnnotationsByType(GenericGenerator.class)) {
                    if (GenericGenerators.isOurs(generator)) {
                        ourNames.add(GenericGenerators.nameOf(generator));
                        checkParameters(entity, generator);
                    } else {
                        otherNames.add(GenericGenerators.nameOf(generator));
                    }
                }
                Stream.of(place.getAnnotationsByType(SequenceGenerator.class)).forEach(g -> otherNames.add(g.name()));
                Stream.of(place.getAnnotationsByType(TableGenerator.class)).forEach(g -> otherNames.add(g.name()));
            }
        }
    }

    private static void checkParameters(PersistentClass entity, GenericGenerator generator) {
        for (Parameter parameter : generator.parameters()) {
            if (!IdMapping.PARAMETERS.contains(parameter.name())) {
                throw IdMapping.error(
                        entity,
                        "SegmentIdGenerator has no parameter \"" + parameter.name() + "\". It takes "
                                + String.join(", ", IdMapping.PARAMETERS) + ".");
            }
        }
    }

    private void checkMembers(PersistentClass entity) {
        List<AnnotatedElement> members = Members.classesOf(entity).stream()
                .flatMap(type -> Members.declaredBy(type).stream())
                .toList();
        // Such an entity copies its id from another, whatever it has inherited.
        if (members.stream().anyMatch(member -> member.isAnnotationPresent(MapsId.class))) {
            return;
        }
        for (AnnotatedElement member : members) {
            if (!isGenerated(entity, (Member) member)) {
                checkNotIgnored(entity, member, ((Member) member).getName());
            }
        }
    }

    private void checkNotIgnored(PersistentClass entity, AnnotatedElement member, String name) {
        if (member.isAnnotationPresent(SegmentId.class)) {
            throw IdMapping.error(
                    entity,
                    "@SegmentId is on '" + name + "', which Hibernate does not map as the id. Put it on the field or"
                            + " getter that has @Id, or on the one part of a composite id that idgen should generate.");
        }
        List<String> onMember = ourGenerators(Stream.of(member));
        GeneratedValue value = member.getAnnotation(GeneratedValue.class);
        List<String> meant;
        if (!onMember.isEmpty() && (value != null || member.isAnnotationPresent(Id.class))) {
            meant = onMember;
        } else {
            meant = value == null ? List.of() : probablyMeant(entity, value);
        }
        if (!meant.isEmpty()) {
            String fix = meant.get(0).isEmpty()
                    ? "Put @GenericGenerator on it, beside @Id"
                    : "Annotate it with exactly @GeneratedValue(generator = \"" + meant.get(0) + "\")";
            throw IdMapping.error(
                    entity,
                    "Hibernate does not use the SegmentIdGenerator for '" + name + "'. " + fix
                            + ", or use @SegmentId instead.");
        }
    }

    /** Our generators that {@code value} was probably meant to name, when none stands beside it. */
    private List<String> probablyMeant(PersistentClass entity, GeneratedValue value) {
        String name = value.generator();
        if (!name.isEmpty() && otherNames.contains(name)) {
            return List.of();
        }
        if (!name.isEmpty() && ourNames.contains(name)) {
            return List.of(name);
        }
        if (value.strategy() != GenerationType.AUTO) {
            return List.of();
        }
        List<Class<?>> classes = Members.classesOf(entity);
        // A package's generator says nothing about an entity that names none.
        Stream<Package> packages =
                name.isEmpty() ? Stream.empty() : classes.stream().map(Class::getPackage);
        return ourGenerators(Stream.concat(classes.stream(), packages));
    }

    private boolean isGenerated(PersistentClass entity, Member member) {
        return mappings.stream()
                .anyMatch(mapping -> mapping.entity().equals(entity.getRootClass())
                        && Members.maps(member, mapping.property().getName()));
    }

    private static List<String> ourGenerators(Stream<? extends AnnotatedElement> places) {
        return places.flatMap(place -> Stream.of(place.getAnnotationsByType(GenericGenerator.class)))
                .filter(GenericGenerators::isOurs)
                .map(GenericGenerators::nameOf)
                .toList();
    }
}
