package dev.idgen.spring;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;

/** Gives an application one {@code IdAllocator}, and hands it to whichever frameworks are present. */
@AutoConfiguration
@Import({
    AllocatorConfiguration.class,
    HibernateConfiguration.class,
    MyBatisConfiguration.class,
    OperationsConfiguration.class
})
@ImportRuntimeHints(IdgenRuntimeHints.class)
public final class IdgenAutoConfiguration {
    /** For Spring. */
    public IdgenAutoConfiguration() {}
}
