package dev.idgen.cli.status;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import dev.idgen.cli.stored.KeyState;
import dev.idgen.cli.stored.StoreState;
import dev.idgen.internal.rewind.NodeInfo;
import dev.idgen.internal.source.Ceiling;
import dev.idgen.internal.stripe.membership.StripeRecord;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The status as one JSON object, with a counter on each line. The records here are the format that scripts read. */
final class JsonReport implements Report {
    record StoreJson(
            int index,
            String name,
            @Nullable StripeJson stripe,
            int generation,
            long livingNodes,
            long silentNodes,
            List<NodeJson> nodes) {}

    record StripeJson(int residue, int stride, String phase) {}

    record NodeJson(
            String id, @Nullable String host, @Nullable String application, String lastSeen) {}

    record CounterJson(
            String key,
            long value,
            @Nullable Double usedOfInt,
            double usedOfBigint,
            int leapsOwed,
            @Nullable TakeoverJson takeover,
            List<RowJson> stores) {}

    record TakeoverJson(long above, long ceiling, double used) {}

    record RowJson(int index, long maxId, long floor, long step) {}

    private final Gson gson = new GsonBuilder().disableHtmlEscaping().create();
    private final Map<StoreState, Integer> indexes = new HashMap<>();
    private final PrintWriter out;
    private String separator = "\n";

    JsonReport(PrintWriter out) {
        this.out = out;
    }

    @Override
    public void stores(List<Store> stores, List<String> problems) {
        stores.forEach(store -> indexes.put(store.state(), store.index()));
        out.println("{\"stores\":"
                + gson.toJson(stores.stream().map(JsonReport::toJson).toList()) + ",");
        out.println("\"problems\":" + gson.toJson(problems) + ",");
        out.print("\"counters\":[");
    }

    private static StoreJson toJson(Store store) {
        StripeRecord stripe = store.state().stripe();
        return new StoreJson(
                store.index(),
                store.state().store().toString(),
                stripe == null
                        ? null
                        : new StripeJson(
                                stripe.place(),
                                stripe.size(),
                                stripe.phase().name().toLowerCase(Locale.ROOT)),
                store.state().server().generation(),
                store.nodes().living(),
                store.nodes().silent(),
                store.nodes().listed().stream()
                        .map(node -> new NodeJson(
                                node.id(),
                                node.info().map(NodeInfo::host).orElse(null),
                                node.info().map(NodeInfo::application).orElse(null),
                                node.lastSeen().toString()))
                        .toList());
    }

    @Override
    public void key(KeyState key) {
        long value = key.value();
        Ceiling ceiling = key.ceiling();
        CounterJson counter = new CounterJson(
                key.key(),
                value,
                value > Integer.MAX_VALUE ? null : value / (double) Integer.MAX_VALUE,
                value / (double) Long.MAX_VALUE,
                key.leapsOwed(),
                ceiling.isLifted() ? null : new TakeoverJson(ceiling.above(), ceiling.upTo(), ceiling.shareUsed(value)),
                key.rows().stream().map(this::toJson).toList());
        out.print(separator + gson.toJson(counter));
        separator = ",\n";
    }

    private RowJson toJson(KeyState.StoreCounter row) {
        int index = Objects.requireNonNull(indexes.get(row.store()));
        return new RowJson(
                index,
                row.counter().maxId(),
                row.counter().floor(),
                row.counter().step());
    }

    @Override
    public void end() {
        out.println("\n]}");
    }
}
