package dev.idgen;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.internal.access.SequenceInternals;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormattedSequenceTest extends OnH2 {
    private static final Instant MIDNIGHT = Instant.parse("2027-01-01T00:00:00Z");
    private static final IdFormat INVOICES = IdFormat.of("INV-{yyyyMMdd}-{000000}", UTC);

    private volatile Instant now = MIDNIGHT.minusMillis(1);
    private final Clock clock = clockOf(() -> now);

    private static Clock clockOf(InstantSource source) {
        return source.withZone(UTC);
    }

    @ParameterizedTest
    @CsvSource({
        "INV-{yyyyMMdd}-{000000}, UTC, INV-20261231-000001",
        "INV-{yyyyMMdd}-{000000}, Asia/Tokyo, INV-20270101-000001",
        "{yy}{000}, UTC, 26001",
        "'{YYYY-''W''ww}/{00}', Asia/Tokyo, 2026-W53/01",
        "订单{MMM} {0}, UTC, 订单Dec 1",
        "' C{0000} ', UTC, C0001"
    })
    void rendersTheTemplate(String template, ZoneId zone, String first) {
        assertThat(node().formatted(IdFormat.of(template, zone).withClock(clock))
                        .next())
                .isEqualTo(first);
    }

    @ParameterizedTest
    @CsvSource({
        "INV-, zeros in braces",
        "INV-{000}-X, zeros in braces",
        "{yy}{MM}{000}, one date at most",
        "A{0000000000000000000}, 1 to 18",
        "{000}, prefix",
        "A{000}{000}, no date pattern",
        "{YYYYMMdd}{000}, write yyyy",
        "{yyyyMMDD}{000}, write dd",
        "{yyyymmdd}{000}, write MM",
        "{yyyyww}{000}, write YYYY",
        "{yyyyii}{000}, java.time",
        "idgen:{000}, keeps for itself"
    })
    void refusesABadTemplateWithItsCause(String template, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> IdFormat.of(template, UTC))
                .withMessageContaining(cause);
    }

    @Test
    void aDateNeedsAZone() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> IdFormat.of("{yyyy}{000}"))
                .withMessageContaining("time zone");
    }

    @Test
    void theNumberRestartsWithTheDateAndAClockSetBackContinuesTheOldOne() {
        FormattedSequence invoices = node().formatted(INVOICES.withClock(clock));

        assertThat(invoices.next()).isEqualTo("INV-20261231-000001");
        now = MIDNIGHT;
        assertThat(invoices.next(2)).containsExactly("INV-20270101-000001", "INV-20270101-000002");
        now = MIDNIGHT.minusSeconds(5);
        assertThat(invoices.next()).isEqualTo("INV-20261231-000011");
        assertThat(counter("inv-20261231-").step()).isEqualTo(10);
    }

    @Test
    void clocksOnEitherSideOfMidnightThatStepBackAndForthRepeatNoValue() {
        AtomicInteger readings = new AtomicInteger();
        Clock wavering = clockOf(() -> MIDNIGHT.minusMillis(readings.incrementAndGet() / 7 % 2));
        List<FormattedSequence> nodes = Stream.of(clock, Clock.fixed(MIDNIGHT, UTC), wavering)
                .map(each -> node().formatted(INVOICES.withClock(each)))
                .toList();

        List<List<String>> values = Concurrently.run(
                9,
                thread ->
                        Stream.generate(nodes.get(thread % 3)::next).limit(100).toList());

        assertThat(values.stream().flatMap(List::stream)).doesNotHaveDuplicates();
    }

    @Test
    void aNumberThatOutgrowsItsWidthIsAnError() {
        IdAllocator node = node();
        FormattedSequence tickets = node.formatted(IdFormat.of("T{00}"));
        node.sequence("u").startAbove(99);

        assertThat(tickets.next(99)).endsWith("T99");

        assertThatThrownBy(tickets::next)
                .isInstanceOf(IdExhaustedException.class)
                .hasMessageContaining("2 digits");
        assertThatThrownBy(node.formatted(IdFormat.of("U{00}"))::next).isInstanceOf(IdExhaustedException.class);
    }

    @Test
    void aLargeDrawFromANarrowFormatIsOneReservation() {
        IdAllocator node = node();

        assertThat(node.formatted(IdFormat.of("T{0000}")).next(1000)).endsWith("T1000");

        // A second one may already have fetched ahead.
        assertThat(node.sequence("t").stats().reservations()).isLessThanOrEqualTo(2);
    }

    @Test
    void theDefaultStepOfANarrowFormatSurvivesManyRestarts() {
        for (int restart = 0; restart < 20; restart++) {
            try (IdAllocator node = node()) {
                node.formatted(IdFormat.of("T{0000}")).next();
            }
        }

        assertThat(counter("t").maxId()).isBetween(20L, 60L);
    }

    @Test
    void aFormatDoesNotLimitATableThatSharesItsKey() {
        IdAllocator node = node();
        FormattedSequence orders = node.formatted(IdFormat.of("PO{0000}"));
        orders.next();
        IdSequence table = node.sequence("po");
        SequenceInternals.of(table).fitTo(Long.MAX_VALUE);
        table.startAbove(50_000);

        assertThat(table.next()).isEqualTo(50_001);
        assertThatThrownBy(orders::next)
                .isInstanceOf(IdExhaustedException.class)
                .hasMessageContaining("4 digits");
    }

    @Test
    void pastPeriodsAreReleased() {
        IdAllocator node = node();
        FormattedSequence invoices = node.formatted(INVOICES.withClock(clock));

        for (int day = 0; day < 50; day++) {
            now = MIDNIGHT.plus(Duration.ofDays(day));
            assertThat(invoices.next()).endsWith("-000001");
        }

        assertThat(node.stats()).extracting(SequenceStats::key).containsExactly("inv-20270219-");
    }

    @Test
    void continuesAboveAWholeValue() {
        FormattedSequence invoices = node().formatted(INVOICES.withClock(clock).withStep(3));

        invoices.skipPast("INV-20261231-000041");

        assertThat(invoices.next()).isEqualTo("INV-20261231-000042");
        assertThat(counter("inv-20261231-"))
                .extracting(Counter::floor, Counter::step)
                .containsExactly(41L, 3L);
    }

    @Test
    void startValuesOfSeveralDatesAreAllKept() {
        FormattedSequence invoices = node().formatted(INVOICES.withClock(clock));

        invoices.startAbove("INV-20261231-000500");
        invoices.startAbove("INV-20270101-000900");
        invoices.skipPast("INV-20261230-000007");

        assertThat(invoices.next()).isEqualTo("INV-20261231-000501");
        now = MIDNIGHT;
        assertThat(invoices.next()).isEqualTo("INV-20270101-000901");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"41", "INV-2026-12-31-000500", "20261231000500", "INV-20261231-0000500", "X-20261231-000500"})
    void refusesAValueOfAnotherFormat(String value) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> node().formatted(INVOICES).skipPast(value));
    }
}
