package dev.idgen.spring.internal.mybatis;

import dev.idgen.IdAllocator;
import dev.idgen.mybatis.SegmentIdInterceptor;
import dev.idgen.spring.internal.config.EnabledCondition;
import dev.idgen.spring.internal.config.SetupException;
import dev.idgen.spring.internal.config.StarterSettings;
import dev.idgen.spring.internal.store.ShutdownOrder;
import dev.idgen.spring.internal.table.ListedTables;
import java.util.Properties;
import org.apache.ibatis.session.SqlSessionFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;

/** Makes MyBatis's factories draw from the application's allocator. */
@Configuration(proxyBeanMethods = false)
@Conditional(EnabledCondition.class)
@ConditionalOnClass(SqlSessionFactory.class)
public final class MyBatisConfiguration {
    static final String PLUGIN = "idgenConfiguredInterceptor";

    @Bean(PLUGIN)
    @ConditionalOnMissingBean
    SegmentIdInterceptor interceptor(StarterSettings settings, ObjectProvider<IdAllocator> allocator) {
        SegmentIdInterceptor plugin = new SegmentIdInterceptor(allocator::getObject);
        Properties properties = new Properties();
        properties.putAll(settings.under(StarterSettings.MYBATIS));
        return SetupException.checking(() -> {
            plugin.setProperties(properties);
            return plugin;
        });
    }

    @Bean
    static MyBatisPostProcessor idgenMyBatisPostProcessor(ListableBeanFactory beans) {
        return new MyBatisPostProcessor(beans);
    }

    /** Entities that disagree about a table's key stop start-up, and not the first insert. */
    @Bean
    SmartInitializingSingleton idgenMyBatisTableCheck(ListedTables listed) {
        return listed::withEntities;
    }

    @Bean
    ShutdownOrder idgenMyBatisShutdownOrder(ConfigurableListableBeanFactory beans) {
        return new ShutdownOrder(beans, SqlSessionFactory.class);
    }
}
