package dev.idgen.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * A loopback address that can be moved from server to server, like a DNS name or a load balancer. A move affects only
 * new connections.
 */
public final class TcpSwitch implements AutoCloseable {
    private final ServerSocket listener =
            Machine.unchecked(() -> new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
    private final Queue<Socket> sockets = new ConcurrentLinkedQueue<>();
    private final @Nullable TestDatabase database;
    private volatile List<Integer> ports;

    public TcpSwitch(TestDatabase target) {
        int port = target.address().getPort();
        ports = List.of(port);
        database = target.withUrl(target.url().replace(":" + port + "/", ":" + listener.getLocalPort() + "/"));
        inBackground(this::accept);
    }

    /** An address for a server that is no SQL database. */
    public TcpSwitch(int port) {
        ports = List.of(port);
        database = null;
        inBackground(this::accept);
    }

    /** The database at this address. */
    public TestDatabase database() {
        return Objects.requireNonNull(database, "This address leads to no database");
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** New connections go to these servers in turn. With none, they are accepted and never get an answer. */
    public void moveTo(TestDatabase... targets) {
        ports = Arrays.stream(targets).map(target -> target.address().getPort()).toList();
    }

    public void moveToPort(int port) {
        ports = List.of(port);
    }

    private void accept() throws IOException {
        for (int turn = 0; ; turn++) {
            Socket client = listener.accept();
            sockets.add(client);
            List<Integer> current = ports;
            if (!current.isEmpty()) {
                int port = current.get(turn % current.size());
                inBackground(() -> connect(client, port));
            }
        }
    }

    private void connect(Socket client, int port) throws IOException {
        try (client;
                Socket server = new Socket(InetAddress.getLoopbackAddress(), port)) {
            inBackground(() -> copy(server, client));
            copy(client, server);
        }
    }

    private static void copy(Socket from, Socket to) throws IOException {
        try (to) {
            to.setTcpNoDelay(true);
            from.getInputStream().transferTo(to.getOutputStream());
        }
    }

    private interface Task {
        void run() throws IOException;
    }

    private static void inBackground(Task task) {
        Thread thread = new Thread(
                () -> {
                    try {
                        task.run();
                    } catch (IOException closed) {
                        // That is how each task ends.
                    }
                },
                "tcp-switch");
        thread.setDaemon(true);
        thread.start();
    }

    /** Closes the pools of {@link #database()} and every connection. */
    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
        if (database != null) {
            database.close();
        }
    }
}
