package dev.idgen.spring;

import dev.idgen.spring.internal.actuator.ActuatorConfiguration;
import dev.idgen.spring.internal.aot.IdgenRuntimeHints;
import dev.idgen.spring.internal.datajdbc.DataJdbcConfiguration;
import dev.idgen.spring.internal.jpa.HibernateConfiguration;
import dev.idgen.spring.internal.mybatis.MyBatisConfiguration;
import dev.idgen.spring.internal.store.AllocatorConfiguration;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;

/** Gives an application one {@code IdAllocator}, and hands it to whichever frameworks are present. */
@AutoConfiguration
@Import({
    AllocatorConfiguration.class,
    HibernateConfiguration.class,
    MyBatisConfiguration.class,
    DataJdbcConfiguration.class,
    ActuatorConfiguration.class
})
@ImportRuntimeHints(IdgenRuntimeHints.class)
public final class IdgenAutoConfiguration {
    /** For Spring. */
    public IdgenAutoConfiguration() {}
}
