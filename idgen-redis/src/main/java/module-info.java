/** The Redis store. */
module dev.idgen.redis {
    requires transitive dev.idgen;
    requires transitive lettuce.core;
    requires org.slf4j;
    requires static org.jspecify;

    exports dev.idgen.redis;
    exports dev.idgen.redis.internal to
            dev.idgen.spring;
}
