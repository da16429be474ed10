/** The allocator, the store interface, the JDBC store and stripes. */
module dev.idgen {
    requires transitive java.sql;
    requires org.slf4j;
    requires static com.zaxxer.hikari;
    requires static io.agroal.api;
    requires static org.jspecify;

    exports dev.idgen;
    exports dev.idgen.jdbc;
    exports dev.idgen.stripe;
    exports dev.idgen.internal.access to
            dev.idgen.hibernate,
            dev.idgen.shardingsphere,
            dev.idgen.spring;
    exports dev.idgen.internal.config to
            dev.idgen.hibernate,
            dev.idgen.mybatis,
            dev.idgen.redis,
            dev.idgen.shardingsphere,
            dev.idgen.spring;
    exports dev.idgen.internal.jdbc.connection to
            dev.idgen.mybatis,
            dev.idgen.spring;
    exports dev.idgen.internal.jdbc.sql to
            dev.idgen.mybatis;
    exports dev.idgen.internal.schema to
            dev.idgen.mybatis,
            dev.idgen.spring;
    exports dev.idgen.internal.source to
            dev.idgen.spring;
    exports dev.idgen.internal.table to
            dev.idgen.hibernate,
            dev.idgen.mybatis,
            dev.idgen.spring;
}
