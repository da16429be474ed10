package dev.idgen.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
    @Test
    void keepsGapsRepeatsAndTheUnfinishedCallWithoutBeingClosed(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("ids");
        Journal journal = Journal.create(file, 3);

        journal.add(1, 10, 11);
        journal.add(new long[] {4, 7, 7, 11, 14}, 11, 12);
        journal.resting();
        journal.add(17, 20, 21);
        journal.calling(21);

        Journal.Contents contents = Journal.read(file, "orders", 3);
        assertThat(contents.runs())
                .containsExactly(
                        new Run(1, 3, 3, 10, 11, 12),
                        new Run(7, 1, 3, 11, 11, 12),
                        new Run(11, 2, 3, 11, 11, 12),
                        new Run(17, 1, 3, 20, 20, 21));
        assertThat(contents.unfinishedCall()).hasValue(21);
    }
}
