package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.AttributeOverride;
import jakarta.persistence.Column;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Table;
import java.io.Serializable;
import java.util.Objects;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.GenericGenerator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@SuppressWarnings({"deprecation", "removal"}) // @GenericGenerator
class CompositeIdTest extends FactoryFixture {
    private final TestDatabase database = use(Engine.H2);

    static class Key implements Serializable {
        String area = "north";

        Integer number;

        @Override
        public boolean equals(Object other) {
            return other instanceof Key key && area.equals(key.area) && Objects.equals(number, key.number);
        }

        @Override
        public int hashCode() {
            return Objects.hash(area, number);
        }
    }

    @Entity
    @Table(name = "seats")
    @IdClass(Key.class)
    static class WithIdClass {
        @Id
        String area = "north";

        @Id
        @SegmentId
        @Column(name = "seat")
        Integer number;
    }

    @Entity
    @Table(name = "seats")
    @IdClass(Key.class)
    static class GenericWithIdClass {
        @Id
        String area = "north";

        @Id
        @GeneratedValue(generator = "parts")
        @GenericGenerator(name = "parts", type = SegmentIdGenerator.class)
        @Column(name = "seat")
        Integer number;
    }

    @Embeddable
    static class Part implements Serializable {
        String area = "north";

        @SegmentId
        Integer number;

        @Override
        public boolean equals(Object other) {
            return other instanceof Part key && area.equals(key.area) && Objects.equals(number, key.number);
        }

        @Override
        public int hashCode() {
            return Objects.hash(area, number);
        }
    }

    @Entity
    @Table(name = "seats")
    static class WithEmbeddedId {
        @EmbeddedId
        @AttributeOverride(name = "number", column = @Column(name = "seat"))
        Part id = new Part();
    }

    @Embeddable
    static class GenericPart implements Serializable {
        String area = "north";

        @GeneratedValue(generator = "parts")
        @GenericGenerator(name = "parts", type = SegmentIdGenerator.class)
        Integer number;

        @Override
        public boolean equals(Object other) {
            return other instanceof GenericPart key && area.equals(key.area) && Objects.equals(number, key.number);
        }

        @Override
        public int hashCode() {
            return Objects.hash(area, number);
        }
    }

    @Entity
    @Table(name = "seats")
    static class GenericWithEmbeddedId {
        @EmbeddedId
        @AttributeOverride(name = "number", column = @Column(name = "seat"))
        GenericPart id = new GenericPart();
    }

    @Embeddable
    record RecordPart(String area, @SegmentId Integer seat) implements Serializable {}

    @Entity
    @Table(name = "seats")
    static class WithRecordId {
        @EmbeddedId
        RecordPart id = new RecordPart("north", null);
    }

    @Entity
    @Table(name = "seats")
    static class WithTwoIds implements Serializable {
        @Id
        String area = "north";

        @Id
        @SegmentId(allowAssigned = true)
        int seat;
    }

    static Stream<Object> entities() {
        return Stream.concat(
                Stream.of(new WithIdClass(), new WithEmbeddedId(), new WithRecordId(), new WithTwoIds()),
                // 8.0.0.Beta1 takes any @GenericGenerator on a part for one that runs in the database, and fails.
                isHibernate8() ? Stream.empty() : Stream.of(new GenericWithIdClass(), new GenericWithEmbeddedId()));
    }

    @ParameterizedTest
    @MethodSource("entities")
    void thePartStartsAboveItsOwnColumn(Object entity) {
        SessionFactory factory = factory(entity.getClass());
        database.execute("insert into seats (area, seat) values ('south', 41)");

        persist(factory, entity);

        assertThat(database.queryLongs("select seat from seats where area = 'north'"))
                .containsExactly(42L);
        assertThat(SegmentIds.of(factory).tables()).containsExactly(new SegmentIds.Table("seats", "seat", "seats"));
    }
}
