package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdExhaustedException;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.MapsId;
import jakarta.persistence.OneToOne;
import jakarta.persistence.Persistence;
import java.io.ByteArrayInputStream;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.GenericGenerator;
import org.hibernate.annotations.Parameter;
import org.hibernate.annotations.Subselect;
import org.hibernate.boot.MetadataSources;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"deprecation", "removal"}) // @GenericGenerator
class MappingTest extends FactoryFixture {
    private final TestDatabase database = use(Engine.H2);

    @Entity(name = "Boxed")
    static class Boxed {
        @Id
        @SegmentId
        Integer id;
    }

    @Entity(name = "PrimitiveInt")
    static class PrimitiveInt {
        @Id
        @SegmentId
        int id;
    }

    @Entity(name = "PrimitiveLong")
    static class PrimitiveLong {
        @Id
        @SegmentId
        long id;
    }

    @Entity(name = "Big")
    static class Big {
        @Id
        @SegmentId
        BigInteger id;
    }

    @Entity(name = "Text")
    static class Text {
        @Id
        @SegmentId
        String id;
    }

    @Test
    void everyIdTypeStartsAtOne() {
        SessionFactory factory =
                factory(Order.class, Boxed.class, PrimitiveInt.class, PrimitiveLong.class, Big.class, Text.class);

        assertThat(persist(
                        factory,
                        new Order(),
                        new Boxed(),
                        new PrimitiveInt(),
                        new PrimitiveLong(),
                        new Big(),
                        new Text()))
                .containsExactly(1L, 1, 1, 1L, BigInteger.ONE, "1");
        assertThat(persist(factory, new Order(), new Text())).containsExactly(2L, "2");
    }

    @Entity(name = "ByType")
    static class ByType {
        @Id
        @GeneratedValue(generator = "ids")
        @GenericGenerator(name = "ids", type = SegmentIdGenerator.class)
        Long id;
    }

    @Entity(name = "ByStrategy")
    static class ByStrategy {
        @Id
        @GeneratedValue(generator = "ids")
        @GenericGenerator(
                name = "ids",
                strategy = "dev.idgen.hibernate.SegmentIdGenerator",
                parameters = {@Parameter(name = "key", value = "Named"), @Parameter(name = "startAbove", value = " 70 ")
                })
        Long id;
    }

    @Entity(name = "OnClass")
    @GenericGenerator(name = "onClass", type = SegmentIdGenerator.class)
    static class OnClass {
        private Long id;

        @Id
        @GeneratedValue(generator = "onClass")
        Long getId() {
            return id;
        }

        void setId(Long id) {
            this.id = id;
        }
    }

    @Entity(name = "OnGetter")
    static class OnGetter {
        private Long number;

        @Id
        @SegmentId
        Long getId() {
            return number;
        }

        void setId(Long id) {
            number = id;
        }
    }

    @Test
    void bothAnnotationsWorkOnFieldsAndGetters() {
        SessionFactory factory = factory(ByType.class, OnClass.class, OnGetter.class);

        assertThat(persist(factory, new ByType(), new OnClass(), new OnGetter()))
                .containsExactly(1L, 1L, 1L);
        assertThat(List.of("bytype", "onclass", "ongetter")).allMatch(key -> counter(database, key) > 0);
    }

    @Test
    @Tag("hibernate-6-and-7") // In 8, @GenericGenerator has no strategy.
    void aStrategyMayNameTheGenerator() {
        assertThat(persist(factory(ByStrategy.class), new ByStrategy())).containsExactly(71L);
        assertThat(counter(database, "named")).isPositive();
    }

    @FullTier
    @Test
    @Tag("hibernate-6-and-7") // The unit lists ByStrategy.
    void persistenceXmlNeedsNothingElse() {
        TestDatabase server = use(Engine.POSTGRESQL);
        try (EntityManagerFactory factory = Persistence.createEntityManagerFactory(
                "orders",
                Map.of(
                        "jakarta.persistence.jdbc.url",
                        server.url(),
                        "jakarta.persistence.jdbc.user",
                        server.user(),
                        "jakarta.persistence.jdbc.password",
                        server.password()))) {
            assertThat(persist(factory.unwrap(SessionFactory.class), new Order(), new ByType(), new ByStrategy()))
                    .containsExactly(1L, 1L, 71L);
            assertThat(counter(server, "orders")).isGreaterThanOrEqualTo(5000);
        }
    }

    @Entity(name = "Single")
    @Inheritance(strategy = InheritanceType.SINGLE_TABLE)
    static class Single {
        @Id
        @SegmentId
        Long id;
    }

    @Entity(name = "SingleChild")
    static class SingleChild extends Single {}

    @Entity(name = "Joined")
    @Inheritance(strategy = InheritanceType.JOINED)
    abstract static class Joined {
        @Id
        @SegmentId
        Long id;
    }

    @Entity(name = "JoinedChild")
    static class JoinedChild extends Joined {}

    @Entity(name = "Animal")
    @Inheritance(strategy = InheritanceType.TABLE_PER_CLASS)
    abstract static class Animal {
        @Id
        @SegmentId
        Long id;
    }

    @Entity(name = "Cat")
    static class Cat extends Animal {}

    @Entity(name = "Dog")
    static class Dog extends Animal {}

    @Test
    void aHierarchyHasOneKeyAndStartsAboveAllItsTables() {
        SessionFactory factory = factory(
                Single.class, SingleChild.class, Joined.class, JoinedChild.class, Animal.class, Cat.class, Dog.class);
        database.execute(
                "insert into Single (dtype, id) values ('Single', 10)",
                "insert into Joined (id) values (20)",
                "insert into Cat (id) values (3)",
                "insert into Dog (id) values (30)");

        assertThat(persist(factory, new SingleChild(), new Single(), new JoinedChild(), new Cat(), new Dog()))
                .containsExactly(11L, 12L, 21L, 31L, 32L);
        assertThat(SegmentIds.of(factory).tables())
                .containsExactly(
                        new SegmentIds.Table("Cat", "id", "animal"),
                        new SegmentIds.Table("Dog", "id", "animal"),
                        new SegmentIds.Table("Joined", "id", "joined"),
                        new SegmentIds.Table("Single", "id", "single"));
    }

    @MappedSuperclass
    static class Base {
        @Id
        @SegmentId
        Long id;
    }

    @Entity(name = "Invoice")
    static class Invoice extends Base {}

    @Entity(name = "CreditNote")
    static class CreditNote extends Base {}

    @Entity(name = "InvoiceView")
    @Subselect("select id from Invoice")
    static class InvoiceView extends Base {}

    @Test
    void heirsOfAMappedSuperclassGetAKeyEachFromTheirPhysicalTable() {
        settings.put(
                "hibernate.physical_naming_strategy",
                "org.hibernate.boot.model.naming.CamelCaseToUnderscoresNamingStrategy");
        SessionFactory factory = factory(Invoice.class, CreditNote.class, InvoiceView.class);

        assertThat(persist(factory, new Invoice(), new CreditNote(), new Invoice()))
                .containsExactly(1L, 1L, 2L);
        assertThat(SegmentIds.of(factory).tables())
                .extracting(SegmentIds.Table::key)
                .containsExactly("credit_note", "invoice");
    }

    @MappedSuperclass
    static class GenericBase<I> {
        @Id
        @SegmentId
        I id;
    }

    @Entity(name = "OfLong")
    static class OfLong extends GenericBase<Long> {}

    @Entity(name = "OfInteger")
    static class OfInteger extends GenericBase<Integer> {}

    @Test
    void aGenericIdHasEachHeirsType() {
        assertThat(persist(factory(OfLong.class, OfInteger.class), new OfLong(), new OfInteger()))
                .containsExactly(1L, 1);
    }

    @Test
    void anXmlMappingCanNameTheGenerator() {
        String xml = """
                <hibernate-mapping xmlns="http://www.hibernate.org/xsd/orm/hbm" default-access="field">
                  <class name="dev.idgen.hibernate.MappingTest$Plain" table="plain">
                    <id name="id">
                      <generator class="dev.idgen.hibernate.SegmentIdGenerator">
                        <param name="startAbove">6</param>
                      </generator>
                    </id>
                  </class>
                </hibernate-mapping>""";
        MetadataSources sources = new MetadataSources(registry())
                .addInputStream(new ByteArrayInputStream(xml.getBytes(StandardCharsets.UTF_8)));

        assertThat(persist(closedLater(sources.buildMetadata().buildSessionFactory()), new Plain()))
                .containsExactly(7L);
    }

    static class Plain {
        Long id;
    }

    @Entity(name = "Letter")
    static class Letter {
        @Id
        @SegmentId(key = "mail")
        Long id;
    }

    @Entity(name = "Parcel")
    static class Parcel {
        @Id
        @SegmentId(key = "Mail")
        Long id;
    }

    @Test
    void entitiesShareAKeyAboveAllTheirRows() {
        SessionFactory factory = factory(Letter.class, Parcel.class);
        database.execute("insert into Parcel (id) values (500)");

        assertThat(persist(factory, new Letter(), new Parcel(), new Letter())).containsExactly(501L, 502L, 503L);
    }

    @Entity(name = "Receipt")
    static class Receipt {
        @Id
        Long id;

        @MapsId
        @OneToOne
        Order order;
    }

    @Test
    void aDependentEntityCopiesTheId() {
        SessionFactory factory = factory(Order.class, Receipt.class);
        database.execute("insert into orders (id) values (8)");
        Receipt receipt = new Receipt();
        receipt.order = new Order();

        assertThat(persist(factory, receipt.order, receipt)).containsExactly(9L, 9L);
    }

    @Test
    void aStatelessSessionInserts() {
        SessionFactory factory = factory(Order.class);
        database.execute("insert into orders (id) values (8)");

        factory.inStatelessTransaction(
                session -> List.of(new Order(), new Order()).forEach(order -> insert(session, order)));

        assertThat(database.queryLongs("select id from orders order by id")).containsExactly(8L, 9L, 10L);
    }

    @Test
    void anIntegerIdEndsAtItsLargestValue() {
        createTables(database, "create table Boxed (id bigint primary key)", "insert into Boxed values (2147483646)");
        SessionFactory factory = factory(Boxed.class);

        assertThat(persist(factory, new Boxed())).containsExactly(Integer.MAX_VALUE);
        assertThatThrownBy(() -> persist(factory, new Boxed())).isInstanceOf(IdExhaustedException.class);
    }

    @Test
    void insertFromSelectWithoutIdsIsRefused() {
        SessionFactory factory = factory(Order.class, Note.class);
        persist(factory, new Note());

        assertThatThrownBy(() -> factory.inTransaction(
                        session -> session.createMutationQuery("insert into Note (words) select words from Note")
                                .executeUpdate()))
                .hasStackTraceContaining("SemanticException");
        assertThat(database.queryLongs("select id from Note")).containsExactly(1L);
    }

    @Entity(name = "Note")
    static class Note {
        @Id
        @SegmentId
        Long id;

        String words;
    }
}
