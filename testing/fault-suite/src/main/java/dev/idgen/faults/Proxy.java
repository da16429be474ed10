package dev.idgen.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import java.util.function.IntSupplier;

/** A loopback TCP proxy that fails on cue. */
final class Proxy implements AutoCloseable {
    private enum Mode {
        OPEN,
        CUT,
        BLACK_HOLE
    }

    private final ServerSocket listener;
    private final IntSupplier serverPort;
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final AtomicInteger lostReplies = new AtomicInteger();
    private volatile Mode mode = Mode.OPEN;
    private volatile BiPredicate<String, String> replyToLose = (request, reply) -> false;

    /** @param serverPort asked for each new connection, so it can follow a failover */
    Proxy(IntSupplier serverPort) {
        this.serverPort = serverPort;
        try {
            listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        inBackground(this::accept);
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Resets every connection, and new ones until {@link #heal()}. */
    synchronized void cut() {
        mode = Mode.CUT;
        links.forEach(Link::close);
    }

    /** Swallows what is sent on every connection for good, and on new ones until {@link #heal()}. */
    synchronized void blackHole() {
        mode = Mode.BLACK_HOLE;
        links.forEach(link -> link.silent = true);
    }

    /** Withholds each reply that matches, with the request before it. The client gets a reset or silence, in turn. */
    void loseReplies(BiPredicate<String, String> exchange) {
        replyToLose = exchange;
    }

    boolean isConnectedTo(int port) {
        return links.stream().anyMatch(link -> !link.silent && link.server.getPort() == port);
    }

    int lostReplies() {
        return lostReplies.get();
    }

    synchronized void heal() {
        mode = Mode.OPEN;
        replyToLose = (request, reply) -> false;
    }

    @Override
    public void close() {
        closeQuietly(listener);
        cut();
    }

    private void accept() {
        try {
            while (true) {
                admit(new Link(listener.accept()));
            }
        } catch (IOException closed) {
            close();
        }
    }

    private synchronized void admit(Link link) {
        links.add(link);
        link.silent = mode == Mode.BLACK_HOLE;
        if (mode == Mode.CUT) {
            link.close();
        } else {
            inBackground(link::serve);
        }
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException ignored) {
            // It is of no more use either way.
        }
    }

    private final class Link {
        private final Socket client;
        private final Socket server = new Socket();
        private volatile boolean silent;
        private volatile String request = "";

        Link(Socket client) {
            this.client = client;
        }

        void serve() {
            try {
                for (Socket socket : Set.of(client, server)) {
                    socket.setTcpNoDelay(true);
                    socket.setSoLinger(true, 0);
                }
                if (!silent) {
                    server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), serverPort.getAsInt()));
                    inBackground(this::passReplies);
                }
                byte[] buffer = new byte[8192];
                for (int size; (size = client.getInputStream().read(buffer)) > 0; ) {
                    if (!silent) {
                        request = new String(buffer, 0, size, ISO_8859_1);
                        server.getOutputStream().write(buffer, 0, size);
                    }
                }
            } catch (IOException ignored) {
                // One side has gone, and so must the other.
            }
            close();
        }

        private void passReplies() {
            try {
                byte[] buffer = new byte[8192];
                for (int size; (size = server.getInputStream().read(buffer)) > 0 && !silent; ) {
                    if (replyToLose.test(request, new String(buffer, 0, size, ISO_8859_1))) {
                        silent = lostReplies.incrementAndGet() % 2 == 0;
                        break;
                    }
                    client.getOutputStream().write(buffer, 0, size);
                }
            } catch (IOException ignored) {
                // As in serve().
            }
            if (!silent) {
                close();
            }
        }

        void close() {
            closeQuietly(client);
            closeQuietly(server);
            links.remove(this);
        }
    }
}
