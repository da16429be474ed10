package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import org.hibernate.annotations.GenericGenerator;
import org.hibernate.annotations.Parameter;
import org.hibernate.id.enhanced.SequenceStyleGenerator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The new form of {@code @GenericGenerator}. The names are there to compile against 6.6; Hibernate 8 cannot see them. */
@Tag("hibernate-8")
@SuppressWarnings({"deprecation", "removal"}) // @GenericGenerator
class Hibernate8Test extends FactoryFixture {
    @Entity(name = "Item")
    static class OnId {
        @Id
        @GenericGenerator(
                name = "",
                type = SegmentIdGenerator.class,
                parameters = @Parameter(name = "startAbove", value = "10"))
        Long id;
    }

    @Entity(name = "Item")
    static class BesideIdentity {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        @GenericGenerator(name = "", type = SegmentIdGenerator.class)
        Long id;
    }

    @Entity(name = "Item")
    static class BesideTheOldName {
        @Id
        @GeneratedValue(generator = "ids")
        @GenericGenerator(name = "", type = SegmentIdGenerator.class)
        Long id;
    }

    @MappedSuperclass
    @GenericGenerator(name = "", type = SegmentIdGenerator.class)
    static class Base {
        @Id
        @GeneratedValue
        Long id;
    }

    @Entity(name = "Item")
    static class OnSuperclass extends Base {}

    @ParameterizedTest
    @ValueSource(classes = {OnId.class, BesideIdentity.class, BesideTheOldName.class, OnSuperclass.class})
    void theGeneratorNeedsNoName(Class<?> entity) throws ReflectiveOperationException {
        TestDatabase database = use(Engine.H2);
        createTables(database, "create table Item (id bigint primary key)", "insert into Item values (40)");

        persist(factory(entity), entity.getDeclaredConstructor().newInstance());

        assertThat(database.queryLongs("select id from Item order by id")).containsExactly(40L, 41L);
        assertThat(counter(database, "item")).isGreaterThan(40);
    }

    @Entity(name = "Item")
    static class BySequence {
        @Id
        @GenericGenerator(
                name = "",
                type = SequenceStyleGenerator.class,
                parameters = @Parameter(name = "sequence_name", value = "items"))
        Long id;
    }

    @Test
    void aGeneratorWithoutGeneratedValueIsReplacedAsAuto() {
        TestDatabase database = use(Engine.H2);
        createTables(
                database,
                "create table Item (id bigint primary key)",
                "create sequence items start with 500 increment by 50");
        settings.put("idgen.hibernate.replace", "auto");

        long id = (Long) persist(factory(BySequence.class), new BySequence()).get(0);

        assertThat(id).isBetween(500L, counter(database, "item"));
    }
}
