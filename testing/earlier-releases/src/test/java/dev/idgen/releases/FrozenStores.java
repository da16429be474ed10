package dev.idgen.releases;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idgen.IdAllocator;
import dev.idgen.IdFormat;
import dev.idgen.SegmentStore;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.redis.RedisSegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.RedisServer;
import dev.idgen.testing.TestDatabase;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;

/** Loads the files of one release into real servers. Never edit those files: they are what that release stored. */
abstract class FrozenStores {
    static final IdFormat INVOICES = IdFormat.of("INV-{yyyy}-{000000}", ZoneOffset.UTC)
            .withClock(Clock.fixed(Instant.parse("2026-12-31T00:00:00Z"), ZoneOffset.UTC));

    private final String folder;
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    FrozenStores(String folder) {
        this.folder = folder;
    }

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    static IdAllocator node(SegmentStore store) {
        return IdAllocator.builder(store).timeout(Duration.ofMinutes(1)).build();
    }

    Supplier<SegmentStore> table(Engine engine, String file) throws IOException {
        TestDatabase database = closing(engine.newDatabase());
        database.execute(read(file).split(";\\R"));
        return () -> JdbcSegmentStore.builder(database.unpooled())
                .statementTimeout(Duration.ofMinutes(1))
                .build();
    }

    Supplier<SegmentStore> hash(String file) throws IOException {
        RedisServer server = closing(RedisServer.durable());
        RedisCommands<String, String> redis =
                closing(RedisClient.create(server.uri())).connect().sync();
        List<String> lines = read(file).lines().toList();
        for (int i = 0; i < lines.size(); i += 2) {
            redis.hset("idgen:counters", lines.get(i), lines.get(i + 1));
        }
        return () -> RedisSegmentStore.builder(server.uri())
                .commandTimeout(Duration.ofMinutes(1))
                .build();
    }

    private String read(String file) throws IOException {
        try (InputStream in = FrozenStores.class.getResourceAsStream("/" + folder + "/" + file)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    <T extends AutoCloseable> T closing(T resource) {
        opened.push(resource);
        return resource;
    }
}
