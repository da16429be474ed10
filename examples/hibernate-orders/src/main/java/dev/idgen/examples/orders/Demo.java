package dev.idgen.examples.orders;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Two nodes insert orders at the same time, into a table that already has rows. */
public final class Demo {
    private static final int ORDERS_PER_NODE = 10_000;
    private static final int TIMED_ROUNDS = 5;

    private Demo() {}

    public static void main(String[] args) {
        try (Node a = Node.start();
                Node b = Node.start()) {
            a.execute("insert into orders (id, customer) select x, 'existing' from system_range(1, 195)");
            List<Long> ids = new ArrayList<>(a.query("select id from orders order by id", Long.class));
            System.out.println("idgen with Hibernate: two nodes, one table on embedded H2");
            show("Existing rows", describe(ids));

            CompletableFuture<List<Long>> inBackground = CompletableFuture.supplyAsync(() -> placeOrders(b));
            List<Long> ofA = placeOrders(a);
            List<Long> ofB = inBackground.join();
            show("Node A inserted", describe(ofA));
            show("Node B inserted", describe(ofB));

            Object[] counter = a.query(
                            "select name, max_id, step from idgen_segment where name = 'orders'", Object[].class)
                    .get(0);
            show("Counter row", "name=" + counter[0] + ", max_id=" + counter[1] + ", step=" + counter[2]);

            ids.addAll(ofA);
            ids.addAll(ofB);
            show(
                    "Rows in the table",
                    a.query("select count(*) from orders", Long.class).get(0));
            show("Duplicate ids", ids.size() - new HashSet<>(ids).size());

            compareWithIdentity(a);
        }
    }

    private static List<Long> placeOrders(Node node) {
        return node.insert(ORDERS_PER_NODE, Order::new).stream()
                .map(order -> order.id)
                .toList();
    }

    /** Takes the best of several rounds, since the first ones mostly measure the JIT compiler. */
    private static void compareWithIdentity(Node node) {
        long idgen = Long.MAX_VALUE;
        long identity = Long.MAX_VALUE;
        for (int round = 0; round < TIMED_ROUNDS; round++) {
            idgen = Math.min(idgen, millisToInsert(node, Order::new));
            identity = Math.min(identity, millisToInsert(node, IdentityOrder::new));
        }
        show(ORDERS_PER_NODE + " inserts", idgen + " ms with idgen, " + identity + " ms with IDENTITY");
        show("", "(over a network, IDENTITY also pays a round trip for each row)");
    }

    private static long millisToInsert(Node node, Supplier<?> entity) {
        long start = System.nanoTime();
        node.insert(ORDERS_PER_NODE, entity);
        return (System.nanoTime() - start) / 1_000_000;
    }

    private static String describe(List<Long> ids) {
        return ids.size() + " orders with ids " + ids.get(0) + ", " + ids.get(1) + ", " + ids.get(2) + " ... "
                + ids.get(ids.size() - 1);
    }

    private static void show(String label, Object value) {
        System.out.printf("  %-19s %s%n", label, value);
    }
}
