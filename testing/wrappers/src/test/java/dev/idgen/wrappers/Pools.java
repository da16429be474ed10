package dev.idgen.wrappers;

import com.alibaba.druid.pool.DruidDataSource;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;

final class Pools {
    private Pools() {}

    static DruidDataSource druid(TestDatabase database) {
        DruidDataSource pool = new DruidDataSource();
        String plain = database.engine() == Engine.MYSQL ? "?sslMode=DISABLED&allowPublicKeyRetrieval=true" : "";
        pool.setUrl(database.url() + plain);
        pool.setUsername(database.user());
        pool.setPassword(database.password());
        pool.setValidationQuery("select 1");
        return pool;
    }
}
