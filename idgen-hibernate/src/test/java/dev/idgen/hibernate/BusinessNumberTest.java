package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdExhaustedException;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.GenericGenerator;
import org.hibernate.annotations.Parameter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@SuppressWarnings({"deprecation", "removal"}) // @GenericGenerator
class BusinessNumberTest extends FactoryFixture {
    // These are 25 hours apart, so they never share a date.
    private static final String EAST = "Pacific/Kiritimati";
    private static final String WEST = "Pacific/Pago_Pago";

    @Test
    void theAnnotationAndTheParametersGiveTheDateOfTheirZone() {
        use(Engine.H2);
        SessionFactory factory = factory(Invoice.class, Receipt.class);
        String east = firstOfToday("INV", EAST);
        String west = firstOfToday("REC", WEST);

        assertThat(persist(factory, new Invoice()).get(0)).isIn(east, firstOfToday("INV", EAST));
        assertThat(persist(factory, new Receipt()).get(0)).isIn(west, firstOfToday("REC", WEST));
        assertThat(SegmentIds.of(factory).tables()).isEmpty();
    }

    @OnServers
    void numbersContinueAboveEveryTableOfTheHierarchyAndEndAtTheirWidth(Engine engine) {
        TestDatabase database = use(engine);
        settings.put("hibernate.connection.pool_size", "1");
        SessionFactory factory = factory(Ticket.class, Complaint.class);
        database.execute("insert into Ticket values ('T-040'), ('legacy')", "insert into Complaint values ('T-997')");

        assertThat(persist(factory, new Ticket(), new Complaint())).containsExactly("T-998", "T-999");
        assertThatThrownBy(() -> persist(factory, new Ticket())).isInstanceOf(IdExhaustedException.class);
    }

    @Test
    void laterNumbersAreAboveThoseThatWereKept() {
        use(Engine.H2);
        Stream<Ticket> tickets = Stream.of(null, "T-050", "T-002", "old-900", null)
                .map(id -> {
                    Ticket ticket = new Ticket();
                    ticket.id = id;
                    return ticket;
                });

        assertThat(persist(factory(Ticket.class), tickets.toArray()))
                .containsExactly("T-001", "T-050", "T-002", "old-900", "T-051");
    }

    @Test
    void everyTableOfAHierarchyIsListedWithItsFormat() {
        use(Engine.H2);

        assertThat(SegmentIds.of(factory(Ticket.class, Complaint.class, Order.class))
                        .formats())
                .containsOnlyKeys("Ticket", "Complaint")
                .allSatisfy((table, format) -> assertThat(format).hasToString("T-{000}"));
    }

    @Test
    void aStatelessSessionGetsNumbers() {
        use(Engine.H2);

        Ticket ticket = new Ticket();
        Object id = factory(Ticket.class).fromStatelessTransaction(session -> {
            insert(session, ticket);
            return session.getIdentifier(ticket);
        });

        assertThat(id).isEqualTo("T-001");
    }

    @Test
    void theStepSizesTheFirstReservation() {
        TestDatabase database = use(Engine.H2);

        persist(factory(Parcel.class, Pallet.class), new Parcel(), new Pallet());

        assertThat(counter(database, "p-")).isGreaterThanOrEqualTo(500);
        assertThat(counter(database, "l-")).isGreaterThanOrEqualTo(700);
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                Arguments.of(NotText.class, "String id"),
                Arguments.of(NoZone.class, "needs a time zone"),
                Arguments.of(WrongZone.class, "Europe/Berln"),
                Arguments.of(OnlyZone.class, "without a format"),
                Arguments.of(OnlyStep.class, "idgen.keys.<key>.step"),
                Arguments.of(NegativeStep.class, "step"),
                Arguments.of(WithKey.class, "remove key"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aMistakeStopsStartUp(Class<?> entity, String hint) {
        use(Engine.H2);

        assertThatThrownBy(() -> factory(entity)).hasMessageContainingAll(entity.getName(), hint);
    }

    private static String firstOfToday(String prefix, String zone) {
        return prefix + "-" + LocalDate.now(ZoneId.of(zone)).format(DateTimeFormatter.BASIC_ISO_DATE) + "-000001";
    }

    @Entity(name = "Invoice")
    static class Invoice {
        @Id
        @SegmentId(format = "INV-{yyyyMMdd}-{000000}", zone = EAST)
        String id;
    }

    @Entity(name = "Receipt")
    static class Receipt {
        @Id
        @GeneratedValue(generator = "ids")
        @GenericGenerator(
                name = "ids",
                type = SegmentIdGenerator.class,
                parameters = {
                    @Parameter(name = "format", value = "REC-{yyyyMMdd}-{000000}"),
                    @Parameter(name = "zone", value = WEST)
                })
        String id;
    }

    @Entity(name = "Ticket")
    @Inheritance(strategy = InheritanceType.TABLE_PER_CLASS)
    static class Ticket {
        @Id
        @SegmentId(format = "T-{000}", allowAssigned = true)
        String id;
    }

    @Entity(name = "Complaint")
    static class Complaint extends Ticket {}

    @Entity(name = "Parcel")
    static class Parcel {
        @Id
        @SegmentId(format = "P-{000000000}", step = 500)
        String id;
    }

    @Entity(name = "Pallet")
    static class Pallet {
        @Id
        @GeneratedValue(generator = "ids")
        @GenericGenerator(
                name = "ids",
                type = SegmentIdGenerator.class,
                parameters = {
                    @Parameter(name = "format", value = "L-{000000000}"),
                    @Parameter(name = "step", value = "700")
                })
        String id;
    }

    @Entity
    static class OnlyStep {
        @Id
        @SegmentId(step = 5)
        Long id;
    }

    @Entity
    static class NegativeStep {
        @Id
        @SegmentId(format = "T-{000}", step = -5)
        String id;
    }

    @Entity
    static class NotText {
        @Id
        @SegmentId(format = "T-{000}")
        Long id;
    }

    @Entity
    static class NoZone {
        @Id
        @SegmentId(format = "T-{yyyy}-{000}")
        String id;
    }

    @Entity
    static class WrongZone {
        @Id
        @SegmentId(format = "T-{yyyy}-{000}", zone = "Europe/Berln")
        String id;
    }

    @Entity
    static class OnlyZone {
        @Id
        @SegmentId(zone = "UTC")
        String id;
    }

    @Entity
    static class WithKey {
        @Id
        @SegmentId(format = "T-{000}", key = "tickets")
        String id;
    }
}
