package dev.idgen.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringWriter;
import java.io.Writer;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressTest {
    @Test
    void reportsEveryTwoSeconds() {
        StringWriter err = new StringWriter();
        Terminal terminal = new Terminal(
                new BufferedReader(Reader.nullReader()),
                new PrintWriter(Writer.nullWriter()),
                new PrintWriter(err),
                Map.of(),
                null);
        AtomicLong clock = new AtomicLong();
        Progress progress = new Progress(terminal, 5, () -> clock.addAndGet(1_000_000_000));

        for (int key = 0; key < 5; key++) {
            progress.advance();
        }

        assertThat(err.toString().lines()).containsExactly("Moved 2 of 5 keys.", "Moved 4 of 5 keys.");
    }
}
