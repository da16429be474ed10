package dev.idgen.cli.terminal;

import picocli.CommandLine.Option;

/** The mixin of a command that changes something: it prints its plan, and then calls {@link #require}. */
public final class Confirmation {
    private final Terminal terminal;

    @Option(
            names = {"-y", "--yes"},
            description = "Carry out the plan without asking.")
    boolean yes;

    public Confirmation(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Returns only if the operator agrees to the plan that has been printed. */
    public void require() {
        terminal.flush();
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
