package dev.idgen.faults;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A running {@link Node}, as the suite sees it. It ends with the suite, since its standard input does. */
final class NodeProcess {
    private static final List<String> JVM_OPTIONS = List.of(
            "-Xmx128m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            // Standard output carries the events.
            "-XX:+DisplayVMOutputToStderr",
            "-Xlog:disable",
            "-XX:-UsePerfData",
            "-Dorg.slf4j.simpleLogger.showDateTime=true");

    private final String name;
    private final Path log;
    private final Node.Config config;
    private final Process process;
    private final Timeline timeline = new Timeline();
    private final Thread listener = new Thread(this::listen, "node-events");
    private final long launched = System.nanoTime();

    NodeProcess(Path directory, String name, List<Endpoint> stores, long seed, Map<String, Long> burstTo) {
        this.name = name;
        this.log = directory.resolve(name + ".log");
        this.config = new Node.Config(stores, directory.resolve(name).toString(), seed, burstTo);
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(JVM_OPTIONS);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Node.class.getName()));
        try {
            process = new ProcessBuilder(command).redirectError(log.toFile()).start();
            ObjectOutputStream input = new ObjectOutputStream(process.getOutputStream());
            input.writeObject(config);
            input.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        listener.setDaemon(true);
        listener.start();
    }

    private void listen() {
        try (ObjectInputStream events = new ObjectInputStream(new BufferedInputStream(process.getInputStream()))) {
            while (true) {
                timeline.add((Event) events.readUnshared());
            }
        } catch (IOException | ClassNotFoundException ended) {
            // A node whose events are lost must not go on; unless it has ended, requireAlive() reports it.
            process.toHandle().destroyForcibly();
        }
    }

    Timeline timeline() {
        return timeline;
    }

    void requireAlive() {
        if (!process.isAlive()) {
            throw new IllegalStateException(name + " died by itself. See " + log + ".");
        }
    }

    /** SIGKILL. Through the handle, which leaves the pipe open for the last events. */
    History kill() {
        requireAlive();
        long killed = System.nanoTime();
        abort();
        return history(killed);
    }

    void abort() {
        process.toHandle().destroyForcibly();
    }

    /** Lets the node close its allocator. */
    History stop() {
        try {
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Waits.await(name + " to close", () -> !process.isAlive());
        if (process.exitValue() != 0) {
            throw new IllegalStateException(name + " did not close cleanly. See " + log + ".");
        }
        return history(System.nanoTime());
    }

    private History history(long ended) {
        Waits.await(name + " to end", () -> !process.isAlive() && !listener.isAlive());
        if (timeline.latest(Event.Started.class, started -> started.at() > launched && started.at() < ended)
                .isEmpty()) {
            throw new IllegalStateException("The JVMs of this machine do not share System.nanoTime().");
        }
        List<Journal.Contents> threads = new ArrayList<>();
        try {
            for (String key : Node.KEYS) {
                for (int thread = 0; thread < Node.THREADS_PER_KEY; thread++) {
                    Path journal = config.journal(key, thread);
                    threads.add(Journal.read(journal, key, config.stores().size()));
                    Files.delete(journal);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        History history = new History(name, timeline, threads, ended);
        long inFlight = (long) threads.size() * Node.LARGEST_BULK;
        if (history.ids() + inFlight < timeline.stats().issued()) {
            throw new IllegalStateException("The journals of " + name + " lack ids that its allocator counted.");
        }
        return history;
    }
}
