package dev.idgen.cli.counters;

import dev.idgen.IdGenException;
import dev.idgen.cli.connect.StoreOptions;
import dev.idgen.cli.connect.Stores;
import dev.idgen.cli.stored.StoreSet;
import dev.idgen.cli.terminal.CommandException;
import dev.idgen.cli.terminal.Confirmation;
import dev.idgen.cli.terminal.Progress;
import dev.idgen.cli.terminal.Terminal;
import dev.idgen.cli.terminal.WholeNumber;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "move", description = "With all nodes stopped, continue every key in other stores.")
public final class MoveCommand implements Runnable {
    private final Terminal terminal;

    @Mixin
    StoreOptions where;

    @Option(names = "--to", paramLabel = "URL", description = "The new store. Repeat it for each stripe.")
    List<String> newUrls = new ArrayList<>();

    @Option(names = "--to-stores", paramLabel = "FILE", description = "A file with one new store on each line.")
    @Nullable
    String newFile;

    @Option(
            names = "--margin",
            paramLabel = "IDS",
            converter = WholeNumber.class,
            description = "Raise each key by this much: more than a lost stripe can have been ahead.")
    long margin;

    @Option(
            names = "--assume-stopped",
            description = "Take a node that has been silent for a minute for dead, however seldom it may poll.")
    boolean assumeStopped;

    @Mixin
    Confirmation confirmation;

    public MoveCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        try (Stores from = where.open();
                Stores to = where.openOthers("--to", newUrls, "--to-stores", newFile)) {
            Move move = new Move(from, to, margin, assumeStopped);
            KeyList keys = move.plan();
            terminal.out().println("From: " + from);
            terminal.out().println("To: " + to + (StoreSet.read(to).formsASet() ? ", which become a new set" : ""));
            keys.print(terminal.out());
            confirmation.require();
            try {
                move.run(new Progress(terminal, keys.size()));
            } catch (IdGenException | CommandException e) {
                throw new CommandException(
                        "The move is not complete. Remove the cause, and run it again: " + e.getMessage(), e);
            }
            terminal.out().println("Done. Start the nodes on the new store.");
        }
    }
}
