package dev.idgen.cli.counters;

import dev.idgen.cli.terminal.Terminal;
import dev.idgen.internal.config.CoreSettings;
import dev.idgen.internal.jdbc.sql.SqlDialect;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "ddl", description = "Print the counter table's DDL.")
public final class DdlCommand implements Runnable {
    private final Terminal terminal;

    @Parameters(paramLabel = "DATABASE", description = "One of ${COMPLETION-CANDIDATES}, in any letter case.")
    SqlDialect dialect;

    @Option(names = "--table", paramLabel = "NAME", description = "The table's name. Default: ${DEFAULT-VALUE}.")
    String table = CoreSettings.TABLE.defaultValue();

    public DdlCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        terminal.out().println(dialect.ddl(CoreSettings.TABLE.parse(table)) + ";");
    }
}
