package dev.idgen.spring.internal.config;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.ClassUtils;

/**
 * Warns of what has no effect here but need not be a mistake: a variable may be meant for another program, and services
 * with different frameworks may share one configuration.
 */
public final class IgnoredSettings {
    private static final Logger log = LoggerFactory.getLogger(IgnoredSettings.class);

    private IgnoredSettings() {}

    public static void warn(StarterSettings settings, @Nullable ClassLoader loader) {
        for (String name : settings.ignoredVariables()) {
            log.warn("The environment variable {} is no setting of idgen's, and idgen ignores it.", name);
        }
        for (Framework framework : Framework.values()) {
            Set<String> names = settings.under(framework.prefix).keySet();
            if (!names.isEmpty() && !ClassUtils.isPresent(framework.className, loader)) {
                log.warn(
                        "idgen ignores {}, because {} is not on the class path.",
                        String.join(", ", names),
                        framework.title);
            }
        }
    }

    /** The other {@code idgen.mybatis.*} settings also serve Spring Data JDBC and the injected allocator. */
    private enum Framework {
        HIBERNATE("Hibernate", "org.hibernate.SessionFactory", StarterSettings.HIBERNATE),
        MYBATIS("MyBatis", "org.apache.ibatis.executor.Executor", "idgen.mybatis.allow-upserts"),
        MYBATIS_PLUS("MyBatis-Plus", "com.baomidou.mybatisplus.core.MybatisConfiguration", "idgen.mybatis-plus.");

        final String title;
        final String className;
        final String prefix;

        Framework(String title, String className, String prefix) {
            this.title = title;
            this.className = className;
            this.prefix = prefix;
        }
    }
}
