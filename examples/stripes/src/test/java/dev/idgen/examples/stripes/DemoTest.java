package dev.idgen.examples.stripes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class DemoTest {
    @Test
    void scalesOutUnderARunningNode() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();

        Demo.run(new PrintStream(out, true, UTF_8));

        assertThat(out.toString(UTF_8)).contains("[1, 2, 3]", "1 -> 3", "[1002, 1005, 1008]", "[1001, 1004, 1007]");
    }
}
