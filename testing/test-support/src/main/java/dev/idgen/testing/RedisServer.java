package dev.idgen.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A Redis server or Sentinel of one's own, from local binaries. */
public final class RedisServer implements AutoCloseable {
    /** The name under which a Sentinel knows its master. */
    public static final String MASTER = "counters";

    private final ServerProcess process;

    private record Program(Path binary, List<String> settings, boolean sentinel) implements ServerProgram {
        @Override
        public void initialize(Path directory) {
            Machine.unchecked(() -> Files.write(directory.resolve("redis.conf"), settings));
        }

        @Override
        public List<String> command(Path directory, int port) {
            List<String> command = new ArrayList<>(List.of(
                    binary.toString(),
                    directory.resolve("redis.conf").toString(),
                    "--bind",
                    Machine.LOOPBACK,
                    "--port",
                    Integer.toString(port)));
            if (sentinel) {
                command.add("--sentinel");
            }
            return command;
        }
    }

    private RedisServer(List<String> settings, boolean sentinel) {
        Tier.requireFull("Redis");
        Path binary =
                Machine.find("redis-server").orElseThrow(() -> Unavailable.because("Redis", "install redis-server"));
        process = new ServerProcess(new Program(binary, settings, sentinel));
        process.start(this::answers);
    }

    /** A server that syncs every write. {@code settings} are further lines of redis.conf, and overrule that. */
    public static RedisServer durable(String... settings) {
        List<String> lines = new ArrayList<>(List.of("appendonly yes", "appendfsync always", "save \"\""));
        lines.addAll(List.of(settings));
        return new RedisServer(lines, false);
    }

    /** A server with Redis's own defaults, under which it forgets writes. */
    public static RedisServer withDefaults() {
        return new RedisServer(List.of(), false);
    }

    /** A new durable server that replicates this one. */
    public RedisServer newReplica() {
        return durable("replicaof " + Machine.LOOPBACK + " " + port());
    }

    /** A new Sentinel that watches this server as {@link #MASTER}, and decides alone. */
    public RedisServer newSentinel() {
        return new RedisServer(
                List.of(
                        "sentinel monitor " + MASTER + " " + Machine.LOOPBACK + " " + port() + " 1",
                        "sentinel down-after-milliseconds " + MASTER + " 1000",
                        "sentinel failover-timeout " + MASTER + " 5000"),
                true);
    }

    private boolean answers() {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port())) {
            socket.setSoTimeout(5000);
            socket.getOutputStream().write("PING\r\n".getBytes(UTF_8));
            String reply = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
            return reply != null && !reply.startsWith("-LOADING");
        } catch (IOException notYet) {
            return false;
        }
    }

    public int port() {
        return process.port();
    }

    /** Host and port. */
    public String address() {
        return Machine.LOOPBACK + ":" + port();
    }

    public String uri() {
        return "redis://" + address();
    }

    /** Crashes the server with SIGKILL. */
    public void kill() {
        process.kill();
    }

    /** Crashes the server if it runs, then starts it on the same port and data and waits until it has loaded them. */
    public void restart() {
        process.kill();
        process.start(this::answers);
    }

    /** Suspends the server: connections stay open and get no answer. */
    public void freeze() {
        process.freeze();
    }

    /** Ends a {@link #freeze()}. */
    public void thaw() {
        process.thaw();
    }

    /** Stops the server and deletes its data. */
    @Override
    public void close() {
        process.close();
    }
}
