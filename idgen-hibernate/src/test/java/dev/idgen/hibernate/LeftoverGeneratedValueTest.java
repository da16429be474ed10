package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.SequenceGenerator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LeftoverGeneratedValueTest extends FactoryFixture {
    @Entity(name = "FormerIdentity")
    static class FormerIdentity {
        @Id
        @SegmentId(startAbove = 500)
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;
    }

    @Entity(name = "FormerSequence")
    static class FormerSequence {
        @Id
        @SegmentId(startAbove = 500)
        @GeneratedValue(strategy = GenerationType.SEQUENCE, generator = "old")
        @SequenceGenerator(name = "old")
        Long id;
    }

    @Entity(name = "FormerTable")
    static class FormerTable {
        @Id
        @SegmentId(startAbove = 500)
        @GeneratedValue(strategy = GenerationType.TABLE)
        Long id;
    }

    @Entity(name = "FormerAuto")
    static class FormerAuto {
        @Id
        @SegmentId(startAbove = 500)
        @GeneratedValue
        Long id;
    }

    @ParameterizedTest
    @ValueSource(classes = {FormerIdentity.class, FormerSequence.class, FormerTable.class, FormerAuto.class})
    void segmentIdWins(Class<?> type) throws ReflectiveOperationException {
        TestDatabase database = use(Engine.H2);

        assertThat(persist(factory(type), type.getDeclaredConstructor().newInstance()))
                .containsExactly(501L);
        assertThat(database.queryLongs("select id from " + type.getSimpleName()))
                .containsExactly(501L);
    }
}
