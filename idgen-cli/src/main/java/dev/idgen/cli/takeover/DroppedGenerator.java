package dev.idgen.cli.takeover;

import dev.idgen.cli.terminal.CommandException;
import java.util.List;

/** The AUTO_INCREMENT or sequence of a finished takeover, which has since been dropped. It gives no ids. */
record DroppedGenerator(TargetTable table, String sequence) implements Generator {
    @Override
    public long position() {
        return 0;
    }

    @Override
    public long idsPerDraw() {
        return 0;
    }

    @Override
    public long maxValue() {
        return Long.MAX_VALUE;
    }

    @Override
    public List<String> movePast(long target, long lastSafePosition, boolean queue) {
        throw cannotStart();
    }

    @Override
    public List<String> rehearsal(boolean queue) {
        throw cannotStart();
    }

    CommandException cannotStart() {
        return new CommandException("The takeover of " + table.name() + " is finished, and " + this
                + " has been dropped. To go back, add it again first.");
    }

    @Override
    public String toString() {
        return sequence.isEmpty() ? "AUTO_INCREMENT" : "the sequence " + sequence;
    }
}
