package dev.idgen.mybatis.internal.plus;

import com.baomidou.mybatisplus.annotation.IdType;
import com.baomidou.mybatisplus.core.MybatisConfiguration;
import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import com.baomidou.mybatisplus.core.metadata.TableInfo;
import com.baomidou.mybatisplus.core.metadata.TableInfoHelper;
import com.baomidou.mybatisplus.core.toolkit.GlobalConfigUtils;
import com.baomidou.mybatisplus.extension.plugins.MybatisPlusInterceptor;
import com.baomidou.mybatisplus.extension.plugins.inner.DynamicTableNameInnerInterceptor;
import com.baomidou.mybatisplus.extension.plugins.inner.InnerInterceptor;
import dev.idgen.internal.schema.SqlName;
import dev.idgen.mybatis.SegmentIdentifierGenerator;
import dev.idgen.mybatis.internal.parameter.KeyProperty;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.SqlCommandType;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;

/** What MyBatis-Plus will do to an insert after this plugin has seen it. Without MyBatis-Plus: nothing. */
public final class MyBatisPlus {
    private static final boolean CORE = isPresent("com.baomidou.mybatisplus.core.MybatisConfiguration");
    private static final boolean PLUGINS =
            isPresent("com.baomidou.mybatisplus.extension.plugins.MybatisPlusInterceptor");

    private MyBatisPlus() {}

    /** Whether it will fill the parameter's unset ids, which it does once the SQL is rendered. */
    public static boolean assignsIds(MappedStatement statement, @Nullable Object parameter) {
        return handles(statement)
                && entities(parameter).anyMatch(entity -> hasIdType(entity, IdType.ASSIGN_ID, IdType.ASSIGN_UUID));
    }

    /** Whether this is an insert of a configuration that MyBatis-Plus has built. */
    public static boolean handles(MappedStatement statement) {
        return CORE
                && statement.getConfiguration() instanceof MybatisConfiguration
                && statement.getSqlCommandType() == SqlCommandType.INSERT;
    }

    /** An entity class, with its table and key. */
    public record Entity(Class<?> type, SqlName table, String keyProperty, String keyColumn) {
        public static Entity of(Class<?> type) {
            TableInfo info = TableInfoHelper.getTableInfo(type);
            String column = new SqlName.Part(info.getKeyColumn()).unquoted();
            return new Entity(type, SqlName.parse(info.getTableName()), info.getKeyProperty(), column);
        }
    }

    /** Those with {@code ASSIGN_ID}, if idgen is their generator. */
    public static List<Entity> entitiesThatAskForIds(Configuration configuration) {
        List<Entity> entities = new ArrayList<>();
        if (CORE && configuration instanceof MybatisConfiguration && asksForIds(configuration)) {
            for (TableInfo table : TableInfoHelper.getTableInfos()) {
                if (configuration.hasStatement(table.getCurrentNamespace() + ".insert", false)
                        && table.havePK()
                        && table.getIdType() == IdType.ASSIGN_ID) {
                    entities.add(Entity.of(table.getEntityType()));
                }
            }
        }
        return entities;
    }

    /** The parameter's entities with {@code ASSIGN_ID}, by their classes and in their order. */
    public static Collection<List<Object>> entitiesWithAssignId(@Nullable Object parameter) {
        // MyBatis passes each argument under several names.
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        return entities(parameter)
                .filter(entity -> hasIdType(entity, IdType.ASSIGN_ID) && seen.add(entity))
                .collect(Collectors.groupingBy(Object::getClass))
                .values();
    }

    private static Stream<Object> entities(@Nullable Object parameter) {
        Stream<?> arguments = parameter instanceof Map<?, ?> map ? map.values().stream() : Stream.ofNullable(parameter);
        return arguments
                .<Object>flatMap(argument -> KeyProperty.elements(argument).stream())
                .filter(Objects::nonNull);
    }

    private static boolean hasIdType(Object candidate, IdType... types) {
        TableInfo table = TableInfoHelper.getTableInfo(candidate.getClass());
        return table != null && table.havePK() && Arrays.asList(types).contains(table.getIdType());
    }

    /** Whether {@code ASSIGN_ID} entities are to get idgen's ids. MyBatis-Plus must have built the configuration. */
    public static boolean asksForIds(Configuration configuration) {
        return generatorOf(configuration) instanceof SegmentIdentifierGenerator;
    }

    /** Whether it takes the value for no id. It does so for a blank text. */
    public static boolean replaces(Configuration configuration, @Nullable Object id) {
        IdentifierGenerator generator = generatorOf(configuration);
        return generator != null && generator.assignId(id);
    }

    private static @Nullable IdentifierGenerator generatorOf(Configuration configuration) {
        return GlobalConfigUtils.getGlobalConfig(configuration).getIdentifierGenerator();
    }

    /** Whether its dynamic table names may make a statement write another table than the one that it names. */
    public static boolean renamesTables(Configuration configuration) {
        return PLUGINS && !dynamicTableNames(configuration).isEmpty();
    }

    /** The table that its dynamic table names will put in place of {@code written}, in SQL that may not be known. */
    public static SqlName renamed(Configuration configuration, SqlName written, @Nullable String sql) {
        SqlName name = written;
        for (DynamicTableNameInnerInterceptor dynamic : dynamicTableNames(configuration)) {
            String text = sql == null ? "insert into " + name : sql;
            name = SqlName.parse(dynamic.getTableNameHandler().dynamicTableName(text, name.toString()));
        }
        return name;
    }

    private static List<DynamicTableNameInnerInterceptor> dynamicTableNames(Configuration configuration) {
        List<DynamicTableNameInnerInterceptor> found = new ArrayList<>(1);
        for (Interceptor plugin : configuration.getInterceptors()) {
            if (plugin instanceof MybatisPlusInterceptor plus) {
                for (InnerInterceptor inner : plus.getInterceptors()) {
                    if (inner instanceof DynamicTableNameInnerInterceptor dynamic) {
                        found.add(dynamic);
                    }
                }
            }
        }
        return found;
    }

    private static boolean isPresent(String className) {
        try {
            Class.forName(className, false, MyBatisPlus.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }
}
