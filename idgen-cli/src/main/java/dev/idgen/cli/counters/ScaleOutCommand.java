package dev.idgen.cli.counters;

import dev.idgen.IdGenException;
import dev.idgen.cli.connect.StoreOptions;
import dev.idgen.cli.connect.Stores;
import dev.idgen.cli.terminal.CommandException;
import dev.idgen.cli.terminal.Confirmation;
import dev.idgen.cli.terminal.Progress;
import dev.idgen.cli.terminal.Terminal;
import dev.idgen.stripe.ScaleOutPlan;
import dev.idgen.stripe.StripedSegmentStore;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "scale-out", description = "Add the listed empty stores as stripes, while the nodes keep running.")
public final class ScaleOutCommand implements Runnable {
    private final Terminal terminal;

    @Mixin
    StoreOptions where;

    @Mixin
    Confirmation confirmation;

    public ScaleOutCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        try (Stores stores = where.open()) {
            if (!(stores.combined() instanceof StripedSegmentStore stripes)) {
                throw new CommandException("List every store that is in use, and the new ones too.");
            }
            ScaleOutPlan plan = stripes.planScaleOut();
            printPlan(plan);
            confirmation.require();
            Progress progress = new Progress(terminal, plan.keys().size());
            try {
                stripes.scaleOut(key -> progress.advance());
            } catch (IdGenException e) {
                throw new CommandException(
                        "The scale-out has stopped. Remove the cause, and run it again: " + e.getMessage(), e);
            }
            terminal.out().println("Done. Give the nodes the new list, and back up every stripe.");
        }
    }

    private void printPlan(ScaleOutPlan plan) {
        if (plan.from() == 0) {
            throw new CommandException("None of these stores is in use: " + String.join(", ", plan.stripes())
                    + ". Check the address and table of the one that the nodes use. A new set needs no scale-out: the"
                    + " first node forms it.");
        }
        PrintWriter out = terminal.out();
        out.println("Stripes: " + (plan.from() == plan.to() ? "already " : plan.from() + " -> ") + plan.to());
        for (int residue = 0; residue < plan.to(); residue++) {
            out.println("  residue " + residue + (residue < plan.from() ? ": " : " (new): ")
                    + plan.stripes().get(residue));
        }
        KeyList keys = new KeyList();
        plan.keys().forEach(keys::add);
        keys.print(out);
    }
}
