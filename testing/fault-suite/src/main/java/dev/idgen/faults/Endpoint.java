package dev.idgen.faults;

import dev.idgen.SegmentStore;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.redis.RedisSegmentStore;
import java.io.Serializable;
import java.util.Properties;

/** How a node reaches one store. The stores keep their default settings. */
interface Endpoint extends Serializable {
    SegmentStore open();

    record Jdbc(String url, String user, String password) implements Endpoint {
        @Override
        public SegmentStore open() {
            Properties login = new Properties();
            login.setProperty("user", user);
            login.setProperty("password", password);
            return JdbcSegmentStore.builder(url, login).build();
        }
    }

    record Redis(String uri) implements Endpoint {
        @Override
        public SegmentStore open() {
            return RedisSegmentStore.create(uri);
        }
    }
}
