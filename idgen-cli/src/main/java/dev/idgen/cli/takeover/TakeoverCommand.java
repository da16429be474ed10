package dev.idgen.cli.takeover;

import picocli.CommandLine.Command;

/** The steps of a takeover. */
@Command(
        name = "takeover",
        description = "Move a table from AUTO_INCREMENT, an identity column or a sequence while it is in use.",
        synopsisSubcommandLabel = "STEP",
        subcommands = {StartCommand.class, TakeoverStatusCommand.class, FinishCommand.class})
public final class TakeoverCommand {}
