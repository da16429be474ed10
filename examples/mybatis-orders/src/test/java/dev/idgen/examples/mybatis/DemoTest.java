package dev.idgen.examples.mybatis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class DemoTest {
    @Test
    void theObjectsHaveTheIdsOfTheirRows() throws IOException {
        var printed = new ByteArrayOutputStream();
        var console = System.out;
        try {
            System.setOut(new PrintStream(printed, true, UTF_8));
            Demo.main(new String[0]);
        } finally {
            System.setOut(console);
        }

        assertThat(printed.toString(UTF_8).replaceAll("-20\\d{6}-", "-<date>-").lines())
                .containsExactly(
                        "One: 196 Ben",
                        "A list: [197 Cy, 198 Di]",
                        "A batch, before its flush: [199 Ed, 200 Flo]",
                        "Rows: [195 Ada, 196 Ben, 197 Cy, 198 Di, 199 Ed, 200 Flo]",
                        "Invoice: INV-<date>-000001");
    }
}
