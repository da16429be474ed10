package dev.idgen.spring.internal.mybatis;

import com.baomidou.mybatisplus.core.MybatisConfiguration;
import com.baomidou.mybatisplus.core.config.GlobalConfig;
import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import com.baomidou.mybatisplus.core.toolkit.GlobalConfigUtils;
import dev.idgen.mybatis.SegmentIdInterceptor;
import dev.idgen.mybatis.SegmentIdentifierGenerator;
import dev.idgen.mybatis.internal.access.PluginInternals;
import dev.idgen.spring.internal.config.SetupException;
import dev.idgen.spring.internal.config.StarterSettings;
import dev.idgen.spring.internal.table.Databases;
import dev.idgen.spring.internal.table.ListedTables;
import dev.idgen.spring.internal.table.Mappers;
import java.util.List;
import javax.sql.DataSource;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSessionFactory;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.util.ClassUtils;

/** Adds the plugin to every factory, since MyBatis's starters add plugins only to the one that they build. */
final class MyBatisPostProcessor implements BeanPostProcessor {
    private static final String MYBATIS_PLUS = "com.baomidou.mybatisplus.core.MybatisConfiguration";

    private final ListableBeanFactory beans;

    MyBatisPostProcessor(ListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof SegmentIdInterceptor plugin) {
            prepare(plugin, name);
        } else if (bean instanceof SqlSessionFactory factory) {
            prepare(factory.getConfiguration(), name);
        }
        return bean;
    }

    private void prepare(SegmentIdInterceptor plugin, String name) {
        if (!name.equals(MyBatisConfiguration.PLUGIN)) {
            StarterSettings.refuseIneffective(
                    beans.getBean(StarterSettings.class)
                            .under(StarterSettings.MYBATIS)
                            .keySet(),
                    "the application's own SegmentIdInterceptor");
        }
        ListedTables listed = beans.getBean(ListedTables.class);
        plugin.addTables(listed::entityKeys);
        plugin.addFormats(listed::entityFormats);
        beans.getBean(Databases.class).addReader(PluginInternals.of(plugin)::hasRead);
        beans.getBean(Mappers.class).addPlugin(PluginInternals.of(plugin)::refusals);
    }

    private void prepare(Configuration configuration, String name) {
        List<SegmentIdInterceptor> present = configuration.getInterceptors().stream()
                .filter(SegmentIdInterceptor.class::isInstance)
                .map(SegmentIdInterceptor.class::cast)
                .toList();
        if (!BeanFactoryUtils.beansOfTypeIncludingAncestors(beans, SegmentIdInterceptor.class)
                .values()
                .containsAll(present)) {
            throw new SetupException(
                    "The factory \"" + name + "\" has a SegmentIdInterceptor that is no bean, and so knows nothing of"
                            + " the application's idgen.* properties.",
                    "Remove it, since the starter adds one, or declare it as a bean.");
        }
        SegmentIdInterceptor plugin = present.isEmpty() ? beans.getBean(SegmentIdInterceptor.class) : present.get(0);
        if (present.isEmpty()) {
            configuration.addInterceptor(plugin);
        }
        if (configuration.getEnvironment() != null) {
            DataSource database = configuration.getEnvironment().getDataSource();
            beans.getBean(Databases.class).add(database);
            beans.getBean(Mappers.class).addFactory(database, connection -> plugin.inspect(configuration, connection));
        }
        if (Boolean.TRUE.equals(
                beans.getBean(StarterSettings.class).properties().mybatisPlus().assignId())) {
            if (!ClassUtils.isPresent(MYBATIS_PLUS, getClass().getClassLoader())) {
                throw new SetupException(
                        "idgen.mybatis-plus.assign-id is true, but MyBatis-Plus is not on the class path.",
                        "Remove the setting.");
            }
            Plus.serveAssignedIds(configuration, plugin);
        }
    }

    /** Apart, so that MyBatis-Plus is loaded only where it is asked for. */
    private static final class Plus {
        static void serveAssignedIds(Configuration configuration, SegmentIdInterceptor plugin) {
            if (configuration instanceof MybatisConfiguration) {
                GlobalConfig global = GlobalConfigUtils.getGlobalConfig(configuration);
                // The configured generator, with its snowflake worker id, goes on serving tables that are not idgen's.
                IdentifierGenerator configured = global.getIdentifierGenerator();
                if (!(configured instanceof SegmentIdentifierGenerator)) {
                    global.setIdentifierGenerator(new SegmentIdentifierGenerator(plugin, configured));
                }
            }
        }
    }
}
