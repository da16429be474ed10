package dev.idgen.releases;

import static org.awaitility.Awaitility.await;

import dev.idgen.SegmentStore;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.redis.RedisSegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.RedisServer;
import dev.idgen.testing.ReleasedNode;
import dev.idgen.testing.TcpSwitch;
import dev.idgen.testing.TestDatabase;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/** A real server with counters, behind an address that can move to a copy of it. */
abstract class MovableStore implements AutoCloseable {
    private static final Duration PATIENT = Duration.ofMinutes(1);

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    enum Kind {
        MARIADB,
        POSTGRESQL,
        REDIS
    }

    static MovableStore start(Kind kind) {
        return kind == Kind.REDIS ? new Hash() : new Table(Engine.valueOf(kind.name()));
    }

    abstract SegmentStore currentStore();

    abstract ReleasedNode releasedNode(Duration checkInterval);

    /** Starts a second server with the counters of this moment. It misses all later changes. */
    abstract void copy();

    /** Crashes the first server, and moves the address to the copy. */
    abstract void failOverToCopy();

    final <T extends AutoCloseable> T closing(T resource) {
        opened.push(resource);
        return resource;
    }

    @Override
    public void close() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    private static final class Table extends MovableStore {
        private final LocalServer server;
        private final TestDatabase database;
        private final TcpSwitch address;
        private TestDatabase copy;

        Table(Engine engine) {
            server = closing(LocalServer.start(engine));
            database = server.newDatabase();
            address = closing(new TcpSwitch(database));
        }

        @Override
        SegmentStore currentStore() {
            return JdbcSegmentStore.builder(address.database().pool(1))
                    .statementTimeout(PATIENT)
                    .build();
        }

        @Override
        ReleasedNode releasedNode(Duration checkInterval) {
            return ReleasedNode.on(address.database().pool(1), checkInterval);
        }

        @Override
        void copy() {
            copy = closing(server.copy()).copyOf(database);
        }

        @Override
        void failOverToCopy() {
            server.kill();
            address.moveTo(copy);
        }
    }

    private static final class Hash extends MovableStore {
        private final RedisServer server = closing(RedisServer.durable("repl-diskless-sync-delay 0"));
        private final TcpSwitch address = closing(new TcpSwitch(server.port()));
        private final String uri = "redis://127.0.0.1:" + address.port();
        private RedisServer copy;

        @Override
        SegmentStore currentStore() {
            return RedisSegmentStore.builder(uri).commandTimeout(PATIENT).build();
        }

        @Override
        ReleasedNode releasedNode(Duration checkInterval) {
            return ReleasedNode.onRedis(uri, checkInterval);
        }

        @Override
        void copy() {
            copy = closing(server.newReplica());
            try (RedisClient client = RedisClient.create(copy.uri())) {
                RedisCommands<String, String> replica = client.connect().sync();
                await().atMost(PATIENT).until(() -> replica.info("replication").contains("master_link_status:up"));
                replica.replicaofNoOne();
            }
        }

        @Override
        void failOverToCopy() {
            server.kill();
            address.moveToPort(copy.port());
        }
    }
}
