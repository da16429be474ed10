package dev.idgen.redis;

import dev.idgen.SegmentStore;
import dev.idgen.StoreFixture;
import dev.idgen.testing.RedisServer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.function.Supplier;

/** Tests with servers of their own. {@link #connect()} leads to the latest that {@link #use} was given. */
abstract class RedisFixture extends StoreFixture {
    static final String HASH = "idgen:counters";

    /** The manual's rights, without those that only inspect the server. */
    static final String NARROW_RIGHTS = "~idgen:* +@connection +eval +hget +hmget +hscan +hset +hdel +persist";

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

    /** An application's client, whose address is looked up for each connection. */
    RedisClient clientOf(Supplier<RedisURI> address) {
        return closing(new RedisClient() {
            @Override
            public StatefulRedisConnection<String, String> connect() {
                return connect(address.get());
            }
        });
    }

    RedisCommands<String, String> admin(RedisServer server) {
        return client(server.uri()).connect().sync();
    }
}
