package dev.idgen.internal.rewind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.Counter;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class NodeInfoTest {
    private static Optional<NodeInfo> parse(String description) {
        return NodeInfo.parse(new Counter(1, 0, 1, 0, 0, 0, description));
    }

    @Test
    void anyNameIsStoredAsAscii() {
        NodeInfo node = new NodeInfo("web-1.example.com", "订单 100% host=x\n", Duration.ofMinutes(5));

        assertThat(node.description()).isASCII().doesNotContain("\n");
        assertThat(parse(node.description())).hasValue(node);
    }

    @Test
    void longNamesAreCutBetweenLetters() {
        String description = new NodeInfo("h".repeat(300), "单".repeat(300), Duration.ofDays(1)).description();

        assertThat(description).hasSizeLessThanOrEqualTo(255);
        assertThat(parse(description)).hasValue(new NodeInfo("h".repeat(100), "单".repeat(11), Duration.ofDays(1)));
    }

    @Test
    void theWitnessOfAnEarlierReleaseSaysNothing() {
        assertThat(parse("")).isEmpty();
    }
}
