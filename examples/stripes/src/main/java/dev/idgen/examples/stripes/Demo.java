package dev.idgen.examples.stripes;

import dev.idgen.IdAllocator;
import dev.idgen.IdSequence;
import dev.idgen.SegmentStore;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.stripe.StripedSegmentStore;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;

/** One database becomes three stripes while a node keeps drawing from it. */
public final class Demo {
    private Demo() {}

    public static void main(String[] args) {
        run(System.out);
    }

    static void run(PrintStream out) {
        try (IdAllocator oldNode = IdAllocator.create(database("a"))) {
            IdSequence orders = oldNode.sequence("orders");
            out.println("One database: " + Arrays.toString(orders.next(3)));

            try (StripedSegmentStore stripes =
                    StripedSegmentStore.of(List.of(database("a"), database("b"), database("c")))) {
                out.println(stripes.scaleOut());
            }

            orders.next(997);
            out.println("The same node, once its old ids are used up: " + Arrays.toString(orders.next(3)));
        }
        try (IdAllocator newNode = IdAllocator.create(StripedSegmentStore.of(List.of(database("c"))))) {
            out.println("A node with only the third stripe: "
                    + Arrays.toString(newNode.sequence("orders").next(3)));
        }
    }

    private static SegmentStore database(String name) {
        return JdbcSegmentStore.builder("jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1", new Properties())
                .build();
    }
}
