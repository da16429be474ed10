package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.SequenceGenerator;
import java.io.Serializable;
import java.util.UUID;
import java.util.stream.Stream;
import org.hibernate.MappingException;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.GenericGenerator;
import org.hibernate.annotations.Parameter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@SuppressWarnings({"deprecation", "removal"}) // @GenericGenerator
class WrongMappingTest extends FactoryFixture {
    private static final String NAME_IT = "@GeneratedValue(generator = \"ids\")";

    private final TestDatabase database = use(Engine.H2);

    @Entity
    static class Typo {
        @Id
        @GeneratedValue(generator = "idz")
        @GenericGenerator(name = "ids", type = SegmentIdGenerator.class)
        Long id;
    }

    @MappedSuperclass
    @GenericGenerator(name = "ids", type = SegmentIdGenerator.class)
    static class DeclaresIds {}

    @Entity
    static class TypoFromAfar extends DeclaresIds {
        @Id
        @GeneratedValue(generator = "idz")
        Long id;
    }

    @Entity
    static class NoGeneratedValue {
        @Id
        @GenericGenerator(name = "ids", type = SegmentIdGenerator.class)
        Long id;
    }

    @Entity
    static class Identity {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        @GenericGenerator(name = "ids", type = SegmentIdGenerator.class)
        Long id;
    }

    @Entity
    static class NotTheId {
        @Id
        Long id;

        @SegmentId
        Long number;
    }

    @Entity
    static class FieldAndGetter {
        @Id
        Long id;

        @SegmentId
        Long getId() {
            return id;
        }
    }

    @Entity
    static class WholeComposite {
        @EmbeddedId
        @SegmentId
        Pair id;
    }

    @Embeddable
    record Pair(long a, long b) implements Serializable {}

    @Entity
    static class WrongType {
        @Id
        @SegmentId
        UUID id;
    }

    @Entity
    static class BlankKey {
        @Id
        @SegmentId(key = " ")
        Long id;
    }

    @Entity
    static class NegativeStart {
        @Id
        @SegmentId(startAbove = -5)
        Long id;
    }

    @Entity
    static class StartTooHigh {
        @Id
        @SegmentId(startAbove = 3_000_000_000L)
        Integer id;
    }

    @Entity
    static class UnknownParameter {
        @Id
        @GeneratedValue(generator = "ids")
        @GenericGenerator(
                name = "ids",
                type = SegmentIdGenerator.class,
                parameters = @Parameter(name = "kye", value = "a"))
        Long id;
    }

    @Entity
    static class BadStart {
        @Id
        @GeneratedValue(generator = "ids")
        @GenericGenerator(
                name = "ids",
                type = SegmentIdGenerator.class,
                parameters = @Parameter(name = "startAbove", value = "ten"))
        Long id;
    }

    @Entity
    static class BadSwitch {
        @Id
        @GeneratedValue(generator = "ids")
        @GenericGenerator(
                name = "ids",
                type = SegmentIdGenerator.class,
                parameters = @Parameter(name = "allowAssigned", value = "maybe"))
        Long id;
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                Arguments.of(NotTheId.class, "'number', which Hibernate does not map as the id"),
                Arguments.of(FieldAndGetter.class, "Put it on the field or getter that has @Id"),
                Arguments.of(WholeComposite.class, "on the one part"),
                Arguments.of(WrongType.class, "Make it a Long"),
                Arguments.of(BlankKey.class, "Name another key"),
                Arguments.of(NegativeStart.class, "startAbove is \"-5\""),
                Arguments.of(StartTooHigh.class, "startAbove is 3000000000"),
                Arguments.of(UnknownParameter.class, "no parameter \"kye\""),
                Arguments.of(BadStart.class, "startAbove is \"ten\""),
                Arguments.of(BadSwitch.class, "It must be true or false"));
    }

    /** In Hibernate 8 a generator has no name, and one on the id always counts. */
    static Stream<Arguments> unusedGenerators() {
        return isHibernate8()
                ? Stream.of(Arguments.of(TypoFromAfar.class, "Put @GenericGenerator on it, beside @Id"))
                : Stream.of(Typo.class, TypoFromAfar.class, NoGeneratedValue.class, Identity.class)
                        .map(entity -> Arguments.of(entity, NAME_IT));
    }

    @ParameterizedTest
    @MethodSource({"mistakes", "unusedGenerators"})
    void startUpNamesTheEntityAndTheFixAndCreatesNothing(Class<?> entity, String fix) {
        assertThatThrownBy(() -> factory(entity))
                .isInstanceOf(MappingException.class)
                .hasMessageContainingAll(entity.getName(), fix);
        assertThat(database.queryLong("select count(*) from information_schema.tables where table_schema = 'PUBLIC'"))
                .isZero();
    }

    @Entity(name = "Unnamed")
    static class Unnamed {
        @Id
        @GeneratedValue
        @GenericGenerator(name = "ids", type = SegmentIdGenerator.class)
        Long id;
    }

    @Test
    void anUnnamedGeneratedValueNeverFallsBackOnASequence() {
        if (isHibernate6()) {
            assertThatThrownBy(() -> factory(Unnamed.class)).hasMessageContaining(NAME_IT);
        } else {
            persist(factory(Unnamed.class), new Unnamed());
            assertThat(counter(database, "unnamed")).isPositive();
        }
    }

    @Entity(name = "OwnSequence")
    static class OwnSequence extends DeclaresIds {
        @Id
        @GeneratedValue(generator = "own")
        @SequenceGenerator(name = "own", initialValue = 900, allocationSize = 1)
        Long id;
    }

    @Entity(name = "OwnIdentity")
    static class OwnIdentity extends DeclaresIds {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;
    }

    @Test
    void otherGeneratorsAreLeftAlone() {
        SessionFactory factory = factory(OwnSequence.class, OwnIdentity.class);

        assertThat(persist(factory, new OwnSequence(), new OwnIdentity())).containsExactly(900L, 1L);
        assertThat(SegmentIds.of(factory).tables()).isEmpty();
    }
}
