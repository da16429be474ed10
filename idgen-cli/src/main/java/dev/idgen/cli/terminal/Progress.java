package dev.idgen.cli.terminal;

import java.time.Duration;
import java.util.function.LongSupplier;

/** Counts the keys that a long run has moved, and says so every few seconds. A short run says nothing. */
public final class Progress {
    private static final Duration BETWEEN_LINES = Duration.ofSeconds(2);

    private final Terminal terminal;
    private final long total;
    private final LongSupplier nanoTime;
    private long done;
    private long lastLine;

    public Progress(Terminal terminal, long total) {
        this(terminal, total, System::nanoTime);
    }

    Progress(Terminal terminal, long total, LongSupplier nanoTime) {
        this.terminal = terminal;
        this.total = total;
        this.nanoTime = nanoTime;
        this.lastLine = nanoTime.getAsLong();
    }

    public void advance() {
        done++;
        long now = nanoTime.getAsLong();
        if (now - lastLine >= BETWEEN_LINES.toNanos()) {
            lastLine = now;
            // Nodes may have added keys since the plan.
            terminal.note("Moved " + done + " of " + Math.max(done, total) + " keys.");
        }
    }
}
