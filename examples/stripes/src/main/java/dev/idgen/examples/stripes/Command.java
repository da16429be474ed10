package dev.idgen.examples.stripes;

import dev.idgen.IdAllocator;
import dev.idgen.IdGenException;
import dev.idgen.SegmentStore;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.redis.RedisSegmentStore;
import dev.idgen.stripe.ScaleOutPlan;
import dev.idgen.stripe.StripedSegmentStore;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;

/** An operator's commands. The stores are listed in files, which keeps their passwords off the command line. */
public final class Command {
    private static final String USAGE = """
            demo                   scale one in-memory database out to three
            plan FILE              show what a scale-out to the stores in FILE would do
            scale-out FILE         do it; after a failure, run it again
            move OLD NEW [MARGIN]  with all nodes stopped, continue the keys of OLD in NEW
            A file has one store a line: a JDBC URL or a Redis URI, then table=NAME, hash=NAME or
            assume-durable if need be.""";

    private Command() {}

    public static void main(String[] args) {
        System.exit(run(List.of(args), System.out, System.err));
    }

    static int run(List<String> args, PrintStream out, PrintStream err) {
        try {
            switch (args.isEmpty() ? "" : args.get(0) + "/" + (args.size() - 1)) {
                case "demo/0" -> Demo.run(out);
                case "plan/1", "scale-out/1" ->
                    scaleOut(args.get(1), args.get(0).equals("plan"), out);
                case "move/2", "move/3" -> move(args, out);
                default -> {
                    err.println(USAGE);
                    return 2;
                }
            }
            return 0;
        } catch (IdGenException | IllegalArgumentException e) {
            err.println(e.getMessage());
        } catch (IOException e) {
            err.println("Cannot read the list of stores: " + e);
        }
        return 1;
    }

    private static void scaleOut(String file, boolean dry, PrintStream out) throws IOException {
        try (StripedSegmentStore stripes = storesIn(file)) {
            ScaleOutPlan plan = stripes.planScaleOut();
            if (plan.from() == 0) {
                throw new IllegalArgumentException(
                        "None of these stores is in use: " + String.join(", ", plan.stripes())
                                + ". Check the address and table of the one that the nodes use. A new set needs no scale-out:"
                                + " the first node forms it.");
            }
            out.println(dry ? plan : stripes.scaleOut());
            out.println(dry ? "Nothing was changed." : "Done.");
        }
    }

    private static void move(List<String> args, PrintStream out) throws IOException {
        String margin = args.size() > 3 ? args.get(3) : "0";
        if (!margin.matches("\\d{1,18}")) {
            throw new IllegalArgumentException("The margin must be a whole number of up to 18 digits.");
        }
        try (SegmentStore from = storesIn(args.get(1));
                IdAllocator to = IdAllocator.create(storesIn(args.get(2)))) {
            Move.run(from, to, Long.parseLong(margin))
                    .forEach((key, top) -> out.println('"' + key + "\" continues above " + top));
        }
    }

    private static StripedSegmentStore storesIn(String file) throws IOException {
        return StripedSegmentStore.of(Files.readAllLines(Path.of(file)).stream()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .map(line -> List.of(line.split("\\s+")))
                .map(words -> words.get(0).startsWith("jdbc:") ? table(words) : hash(words))
                .toList());
    }

    private static SegmentStore table(List<String> words) {
        JdbcSegmentStore.Builder store = JdbcSegmentStore.builder(words.get(0), new Properties());
        for (String option : words.subList(1, words.size())) {
            store.table(valueOf("table=", option));
        }
        return store.build();
    }

    private static SegmentStore hash(List<String> words) {
        RedisSegmentStore.Builder store = RedisSegmentStore.builder(words.get(0));
        for (String option : words.subList(1, words.size())) {
            if (option.equals("assume-durable")) {
                store.assumeDurable(true);
            } else {
                store.hash(valueOf("hash=", option));
            }
        }
        return store.build();
    }

    /** The refusal does not quote the option, which may be the rest of a password with a space in it. */
    private static String valueOf(String name, String option) {
        if (!option.startsWith(name)) {
            throw new IllegalArgumentException(
                    "A store's address is followed by something other than " + name + "NAME.");
        }
        return option.substring(name.length());
    }
}
