package dev.idgen.redis;

import dev.idgen.SegmentStore;
import dev.idgen.StoreFixture;
import dev.idgen.testing.RedisServer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;

/** Tests with servers of their own. {@link #connect()} leads to the latest that {@link #use} was given. */
abstract class RedisFixture extends StoreFixture {
    static final String HASH = "idgen:counters";

    private String uri;

    RedisServer use(RedisServer server) {
        uri = server.uri();
        return closing(server);
    }

    @Override
    protected SegmentStore connect() {
        return RedisSegmentStore.create(uri);
    }

    RedisClient client(String address) {
        return closing(RedisClient.create(address));
    }

    RedisCommands<String, String> admin(RedisServer server) {
        return client(server.uri()).connect().sync();
    }
}
