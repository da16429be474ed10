/** Ids for MyBatis inserts. */
module dev.idgen.mybatis {
    requires transitive dev.idgen;
    requires transitive org.mybatis;
    requires org.slf4j;
    requires static com.baomidou.mybatis.plus.annotation;
    requires static com.baomidou.mybatis.plus.core;
    requires static com.baomidou.mybatis.plus.extension;
    requires static org.jspecify;

    exports dev.idgen.mybatis;
    exports dev.idgen.mybatis.internal.access to
            dev.idgen.spring;

    // Other plugins read the field "delegate" of the executor.
    opens dev.idgen.mybatis.internal.call;
}
