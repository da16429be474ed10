package dev.idgen.cli;

import dev.idgen.IdGenException;
import dev.idgen.cli.check.CheckCommand;
import dev.idgen.cli.counters.DdlCommand;
import dev.idgen.cli.counters.MoveCommand;
import dev.idgen.cli.counters.RaiseAllCommand;
import dev.idgen.cli.counters.ScaleOutCommand;
import dev.idgen.cli.counters.SkipPastCommand;
import dev.idgen.cli.status.StatusCommand;
import dev.idgen.cli.takeover.TakeoverCommand;
import dev.idgen.cli.terminal.CommandException;
import dev.idgen.cli.terminal.Confirmation;
import dev.idgen.cli.terminal.Terminal;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.logging.LogManager;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IFactory;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs one subcommand, and turns each failure into one line and an exit code. */
@Command(
        name = "idgen",
        description = "Shows, checks and moves idgen's counters.",
        synopsisSubcommandLabel = "COMMAND",
        versionProvider = Main.Version.class,
        subcommands = {
            StatusCommand.class,
            CheckCommand.class,
            SkipPastCommand.class,
            RaiseAllCommand.class,
            TakeoverCommand.class,
            ScaleOutCommand.class,
            MoveCommand.class,
            DdlCommand.class
        })
public final class Main {
    private static final int LOGIN_TIMEOUT_SECONDS = 10;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String packaged = Main.class.getPackage().getImplementationVersion();
            return new String[] {"idgen " + Objects.requireNonNullElse(packaged, "(not packaged)")};
        }
    }

    private Main() {}

    public static void main(String[] args) {
        // PostgreSQL's driver logs a malformed URL, with its password, through java.util.logging.
        LogManager.getLogManager().reset();
        DriverManager.setLoginTimeout(LOGIN_TIMEOUT_SECONDS);
        System.exit(run(Terminal.system(), args));
    }

    static int run(Terminal terminal, String... args) {
        CommandLine command = new CommandLine(new Main(), injecting(terminal))
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((failure, given) -> {
                    terminal.error(describe(failure, List.of(given)));
                    return ExitCode.USAGE;
                })
                .setExecutionExceptionHandler((failure, failed, parsed) -> {
                    if (failure instanceof Confirmation.DryRun) {
                        terminal.note("Nothing was changed.");
                        return ExitCode.OK;
                    }
                    terminal.error(describe(failure));
                    return ExitCode.SOFTWARE;
                });
        try {
            if (args.length == 0) {
                command.usage(terminal.err());
                return ExitCode.USAGE;
            }
            int exit = command.execute(args);
            if (exit == ExitCode.OK && terminal.out().checkError()) {
                terminal.error(Terminal.OUTPUT_FAILED);
                return ExitCode.SOFTWARE;
            }
            return exit;
        } finally {
            terminal.flush();
        }
    }

    /** Passes the terminal to each command and mixin whose constructor takes one. */
    private static IFactory injecting(Terminal terminal) {
        return new IFactory() {
            @Override
            public <K> K create(Class<K> type) throws Exception {
                try {
                    return type.getConstructor(Terminal.class).newInstance(terminal);
                } catch (NoSuchMethodException e) {
                    return CommandLine.defaultFactory().create(type);
                }
            }
        };
    }

    /** picocli repeats the arguments that it cannot place, and any of those may be or hold a password. */
    private static String describe(ParameterException failure, List<String> args) {
        String message = failure instanceof UnmatchedArgumentException unmatched
                ? describeUnmatched(unmatched, args)
                : String.valueOf(failure.getMessage());
        for (String arg : args) {
            if (arg.contains("jdbc:") || arg.contains("://")) {
                message = message.replace(arg, "<URL>");
            }
            if (arg.startsWith("--") && arg.contains("=")) {
                message = message.replace("'" + arg.substring(arg.indexOf('=') + 1) + "'", "its value");
            }
        }
        return message.replaceFirst("^Error: ", "")
                        .replace("option option", "option")
                        .replaceFirst("\\.?$", ".") + " See \""
                + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help\".";
    }

    private static String describeUnmatched(UnmatchedArgumentException failure, List<String> args) {
        String first = failure.getUnmatched().get(0);
        if (first.matches("(?s)--[a-z-]+(=.*)?")) {
            return "Unknown option " + first.split("=", 2)[0];
        }
        var commands = failure.getCommandLine().getSubcommands().keySet();
        return commands.isEmpty()
                ? "Argument " + (args.lastIndexOf(first) + 1) + " is unexpected"
                : "The command must be one of " + String.join(", ", commands);
    }

    private static String describe(Exception failure) {
        boolean expected = failure instanceof CommandException
                || failure instanceof IdGenException
                || failure instanceof IllegalArgumentException
                || failure instanceof SQLException;
        return expected ? String.valueOf(failure.getMessage()) : "Unexpected failure: " + failure;
    }
}
