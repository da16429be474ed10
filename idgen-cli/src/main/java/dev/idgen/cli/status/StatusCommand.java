package dev.idgen.cli.status;

import dev.idgen.IdGenException;
import dev.idgen.SegmentStore;
import dev.idgen.cli.connect.StoreOptions;
import dev.idgen.cli.connect.Stores;
import dev.idgen.cli.stored.Nodes;
import dev.idgen.cli.stored.StoreSet;
import dev.idgen.cli.stored.StoreState;
import dev.idgen.cli.terminal.CommandException;
import dev.idgen.cli.terminal.Terminal;
import dev.idgen.internal.access.Stripes;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "status", description = "Show the stores, the living nodes and every counter.")
public final class StatusCommand implements Runnable {
    private static final int KEYS_BETWEEN_OUTPUT_CHECKS = 10_000;

    private final Terminal terminal;
    private long keys;

    @Mixin
    StoreOptions where;

    @Option(names = "--json", description = "Print one JSON object in place of tables.")
    boolean json;

    public StatusCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** A stripe's trouble is what an operator looks for here, so the other stripes are shown in spite of it. */
    @Override
    public void run() {
        try (Stores stores = where.open()) {
            List<Report.Store> answering = new ArrayList<>();
            List<String> problems = new ArrayList<>();
            for (int index = 0; index < stores.listed().size(); index++) {
                SegmentStore store = stores.listed().get(index);
                try {
                    answering.add(new Report.Store(index, StoreState.read(store), Nodes.of(store)));
                    Stripes.of(stores.combined()).get(index).check();
                } catch (IdGenException e) {
                    problems.add(String.valueOf(e.getMessage()));
                }
            }
            if (!answering.isEmpty()) {
                print(answering, problems);
            }
            if (!problems.isEmpty()) {
                throw new CommandException(problems.get(0));
            }
            // A stripe's record shows that the store is the right one.
            if (keys == 0 && answering.stream().allMatch(store -> store.state().stripe() == null)) {
                throw new CommandException("There are no counters in " + stores
                        + ". Check the URL and its options, unless no node has taken an id yet.");
            }
        }
    }

    private void print(List<Report.Store> answering, List<String> problems) {
        StoreSet set = new StoreSet(answering.stream().map(Report.Store::state).toList());
        List<String> remarks = new ArrayList<>(problems.stream().distinct().toList());
        if (set.missingStripes() > 0) {
            remarks.add(set.describeMissing() + " Counters may be higher than shown.");
        }
        Report report = json ? new JsonReport(terminal.out()) : new TextReport(terminal.out());
        report.stores(answering, remarks);
        set.forEachKey(key -> {
            report.key(key);
            // After "| head", reading millions more would only load the store.
            if (++keys % KEYS_BETWEEN_OUTPUT_CHECKS == 0 && terminal.out().checkError()) {
                throw new CommandException(Terminal.OUTPUT_FAILED);
            }
        });
        report.end();
    }
}
