package dev.idgen.cli.terminal;

import picocli.CommandLine.Option;

/** The mixin of a command that changes something: it prints its plan, and then calls {@link #require}. */
public final class Confirmation {
    private final Terminal terminal;

    @Option(
            names = {"-y", "--yes"},
            description = "Carry out the plan without asking.")
    boolean yes;

    @Option(names = "--dry-run", description = "Show the plan, and change nothing.")
    boolean dryRun;

    /** Ends the command after its plan, as a success. */
    public static final class DryRun extends RuntimeException {}

    public Confirmation(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Returns only if the operator agrees to the plan that has been printed. */
    public void require() {
        terminal.flush();
        if (dryRun) {
            throw new DryRun();
        }
        if (yes) {
            return;
        }
        String answer = terminal.ask("Go ahead? [y/N]")
                .orElseThrow(() -> new CommandException("Nothing was changed. To go ahead without asking, add --yes."));
        if (!answer.strip().matches("(?i)y|yes")) {
            throw new CommandException("Nothing was changed.");
        }
    }
}
