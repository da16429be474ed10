package dev.idgen.internal.jdbc.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.SegmentStore.Server;
import dev.idgen.StoppedClock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CurrentDestinationTest {
    private static final Destination OLD = on("old");
    private static final Destination NEW = on("new");

    private final StoppedClock clock = new StoppedClock();
    private final CurrentDestination current = new CurrentDestination(clock);

    private static Destination on(String server) {
        return new Destination(List.of("shop"), new Server(server, "1", Duration.ZERO));
    }

    @BeforeEach
    void switchOver() {
        current.moveTo(OLD, true);
        current.moveTo(NEW, true);
    }

    private int secondsUntilItMovesTo(Destination destination) {
        int seconds = 0;
        for (; !current.moveTo(destination, true); seconds++) {
            clock.advance(Duration.ofSeconds(1));
        }
        return seconds;
    }

    @Test
    void itStaysOnTheNewServerAsLongAsThePoolReachesThat() {
        for (int minute = 0; minute < 60; minute++) {
            assertThat(current.moveTo(OLD, true)).isFalse();
            assertThat(current.moveTo(NEW, true)).isTrue();
            clock.advance(Duration.ofMinutes(1));
        }
    }

    @Test
    void eachReturnToAFormerServerTakesLonger() {
        assertThat(List.of(OLD, NEW, OLD, NEW, OLD))
                .map(this::secondsUntilItMovesTo)
                .containsExactly(5, 20, 80, 320, 600);
    }

    @Test
    void aConnectionOfTheStoresOwnIsFollowedAtOnce() {
        assertThat(current.moveTo(OLD, false)).isTrue();
        assertThat(current.server().orElseThrow().id()).startsWith("old");
    }
}
