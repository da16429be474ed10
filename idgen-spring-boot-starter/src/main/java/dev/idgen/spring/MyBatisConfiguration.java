package dev.idgen.spring;

import dev.idgen.IdAllocator;
import dev.idgen.mybatis.SegmentIdInterceptor;
import java.util.Properties;
import org.apache.ibatis.session.SqlSessionFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;

/** Makes MyBatis's factories draw from the application's allocator. */
@Configuration(proxyBeanMethods = false)
@Conditional(Enabled.class)
@ConditionalOnClass(SqlSessionFactory.class)
final class MyBatisConfiguration {
    static final String PLUGIN = "idgenConfiguredInterceptor";

    @Bean(PLUGIN)
    @ConditionalOnMissingBean
    SegmentIdInterceptor interceptor(IdgenProperties properties, ObjectProvider<IdAllocator> allocator) {
        SegmentIdInterceptor plugin = new SegmentIdInterceptor(allocator::getObject);
        Properties settings = new Properties();
        settings.putAll(properties.under(StarterSettings.MYBATIS));
        return SetupMistake.checking(() -> {
            plugin.setProperties(settings);
            return plugin;
        });
    }

    @Bean
    static MyBatisFactoryPreparer idgenMyBatisFactoryPreparer(ListableBeanFactory beans) {
        return new MyBatisFactoryPreparer(beans);
    }

    @Bean
    ClosingOrder idgenMyBatisClosingOrder(ConfigurableListableBeanFactory beans) {
        return new ClosingOrder(beans, SqlSessionFactory.class);
    }
}
