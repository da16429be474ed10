package dev.idgen.cli.status;

import static dev.idgen.cli.terminal.TextTable.percent;

import dev.idgen.cli.stored.KeyState;
import dev.idgen.cli.stored.Nodes;
import dev.idgen.cli.stored.StoreState;
import dev.idgen.cli.terminal.Terminal;
import dev.idgen.cli.terminal.TextTable;
import dev.idgen.internal.rewind.NodeInfo;
import dev.idgen.internal.source.Ceiling;
import dev.idgen.internal.stripe.membership.StripeRecord;
import java.io.PrintWriter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.StringJoiner;

/** The status as tables. */
final class TextReport implements Report {
    private final PrintWriter out;
    private final TextTable keys;
    private long count;

    TextReport(PrintWriter out) {
        this.out = out;
        this.keys = new TextTable(out, "KEY", "VALUE", "OF INT", "OF BIGINT", "NOTES");
    }

    @Override
    public void stores(List<Store> stores, List<String> problems) {
        try (TextTable table = new TextTable(out, "STORE", "STRIPE", "GENERATION", "LIVING NODES", "SILENT", "WHERE")) {
            for (Store store : stores) {
                StoreState state = store.state();
                Nodes nodes = store.nodes();
                table.add(
                        store.index(),
                        stripe(state),
                        state.server().generation(),
                        nodes.living(),
                        nodes.silent(),
                        state.store());
            }
        }
        problems.forEach(problem -> out.println(Terminal.printable(problem)));
        out.println();
        if (stores.stream().anyMatch(store -> store.nodes().living() > 0)) {
            try (TextTable table = new TextTable(out, "STORE", "HOST", "APPLICATION", "LAST SEEN", "NODE")) {
                for (Store store : stores) {
                    for (Nodes.Node node : store.nodes().listed()) {
                        table.add(
                                store.index(),
                                node.info().map(NodeInfo::host).orElse("?"),
                                node.info().map(NodeInfo::application).orElse("?"),
                                node.lastSeen().truncatedTo(ChronoUnit.SECONDS),
                                node.id());
                    }
                }
            }
            out.println();
        }
    }

    private static String stripe(StoreState state) {
        StripeRecord stripe = state.stripe();
        return stripe == null
                ? "-"
                : stripe.place() + " mod " + stripe.size() + (stripe.isReady() ? "" : ", scaling out");
    }

    @Override
    public void key(KeyState key) {
        count++;
        long value = key.value();
        String ofInt = value > Integer.MAX_VALUE ? "-" : percent(value / (double) Integer.MAX_VALUE);
        keys.add(key.key(), value, ofInt, percent(value / (double) Long.MAX_VALUE), notes(key));
    }

    private static String notes(KeyState key) {
        StringJoiner notes = new StringJoiner("; ");
        Ceiling ceiling = key.ceiling();
        if (ceiling.isClosed()) {
            notes.add("takeover: undone, so it gives no ids until \"takeover start\"");
        } else if (!ceiling.isLifted()) {
            notes.add("takeover: ceiling " + ceiling.upTo() + ", " + percent(ceiling.shareUsed(key.value()))
                    + " of the hole used");
        }
        if (key.leapsOwed() > 0) {
            notes.add("leaps at its next use");
        }
        return notes.toString();
    }

    @Override
    public void end() {
        if (count > 0) {
            keys.close();
            out.println();
        }
        out.println("Counters: " + count);
    }
}
