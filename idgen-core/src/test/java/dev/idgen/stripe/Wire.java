package dev.idgen.stripe;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The way to a real store, which a test can cut, watch or point elsewhere. Closing it leaves the store open. */
final class Wire implements SegmentStore {
    private volatile SegmentStore store;
    private volatile Consumer<String> beforeChange = name -> {};
    private volatile RuntimeException failure;
    private volatile Server server;
    private RuntimeException closeFailure;
    private volatile boolean closed;

    Wire(SegmentStore store) {
        this.store = store;
    }

    void pointAt(SegmentStore other) {
        store = other;
    }

    Wire beforeChange(Consumer<String> action) {
        beforeChange = action;
        return this;
    }

    Wire answeringAs(String serverId) {
        server = new Server(serverId, "run", Duration.ZERO);
        return this;
    }

    Wire cut() {
        return failWith(new IllegalStateException("The wire is cut"));
    }

    Wire failWith(RuntimeException exception) {
        failure = exception;
        return this;
    }

    void mend() {
        failure = null;
    }

    private SegmentStore reach() {
        RuntimeException current = failure;
        if (current != null) {
            throw current;
        }
        return store;
    }

    @Override
    public Counter getAndUpdate(String name, Change change) {
        beforeChange.accept(name);
        return reach().getAndUpdate(name, change);
    }

    @Override
    public Map<String, Counter> read(Set<String> names) {
        return reach().read(names);
    }

    @Override
    public Page scan(String prefix, String cursor) {
        return reach().scan(prefix, cursor);
    }

    @Override
    public Optional<Server> server() {
        return server != null ? Optional.of(server) : store.server();
    }

    @Override
    public Map<String, Counter> readAll() {
        return reach().readAll();
    }

    Wire failToClose(RuntimeException exception) {
        closeFailure = exception;
        return this;
    }

    boolean wasClosed() {
        return closed;
    }

    @Override
    public void close() {
        closed = true;
        if (closeFailure != null) {
            throw closeFailure;
        }
    }

    @Override
    public String toString() {
        return store.toString();
    }
}
