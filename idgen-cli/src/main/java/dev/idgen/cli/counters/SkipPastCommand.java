package dev.idgen.cli.counters;

import dev.idgen.cli.connect.StoreOptions;
import dev.idgen.cli.connect.Stores;
import dev.idgen.cli.stored.Floors;
import dev.idgen.cli.stored.KeyState;
import dev.idgen.cli.stored.StoreSet;
import dev.idgen.cli.terminal.CommandException;
import dev.idgen.cli.terminal.Confirmation;
import dev.idgen.cli.terminal.Terminal;
import dev.idgen.cli.terminal.WholeNumber;
import dev.idgen.internal.config.Keys;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "skip-past", description = "Make every node continue a key above a value.")
public final class SkipPastCommand implements Runnable {
    private final PrintWriter out;

    @Parameters(index = "0", paramLabel = "KEY", description = "The counter's name, which is usually its table's.")
    String given;

    @Parameters(index = "1", paramLabel = "VALUE", converter = WholeNumber.class, description = "The last id to skip.")
    long value;

    @Option(names = "--create", description = "Create the counter if the key has none.")
    boolean create;

    @Mixin
    StoreOptions where;

    @Mixin
    Confirmation confirmation;

    public SkipPastCommand(Terminal terminal) {
        this.out = terminal.out();
    }

    @Override
    public void run() {
        try (Stores stores = where.open()) {
            StoreSet set = StoreSet.readChecked(stores);
            KeyState key = set.key(given);
            if (!key.exists() && !create) {
                throw new CommandException("There is no counter " + Keys.quote(key.key()) + " in " + stores
                        + ". Check the key and the store, or add --create.");
            }
            requireSkippable(set, key);
            printPlan(key, stores, set);
            confirmation.require();

            // Both here and at the end, since a scale-out or a takeover may have begun while the question was open.
            requireSkippable(StoreSet.read(stores), set.key(given));
            Floors.raise(stores.combined(), key.key(), value);
            StoreSet.read(stores).requireWhole();
            out.println("Done. Each node follows at its next poll of the store.");
        }
    }

    private void requireSkippable(StoreSet set, KeyState key) {
        set.requireWhole();
        if (value >= key.ceiling().upTo()) {
            throw new CommandException(
                    key.ceiling().isLifted()
                            ? "There is no id above " + value + "."
                            : Keys.quote(key.key()) + " is in a takeover, and the ids above "
                                    + key.ceiling().upTo()
                                    + " belong to the old generator. Finish the takeover first.");
        }
    }

    private void printPlan(KeyState key, Stores stores, StoreSet set) {
        out.println("Store: " + stores + (set.formsASet() ? ", which become a new set" : ""));
        out.println(Keys.quote(key.key()) + (key.exists() ? " is at " + key.value() : " is new") + ".");
        out.println("No node will hand out an id up to " + value + " any more. This cannot be undone.");
        if (key.exists() && value <= key.value()) {
            out.println("That does not raise the counter, and nothing lowers it. Nodes only drop such ids if they"
                    + " still hold any.");
        }
        if (key.value() < Integer.MAX_VALUE && value >= Integer.MAX_VALUE) {
            out.println("The key's ids will no longer fit an INT column.");
        }
    }
}
