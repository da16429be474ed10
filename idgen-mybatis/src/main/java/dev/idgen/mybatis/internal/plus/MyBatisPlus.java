package dev.idgen.mybatis.internal.plus;

import com.baomidou.mybatisplus.annotation.IdType;
import com.baomidou.mybatisplus.core.MybatisConfiguration;
import com.baomidou.mybatisplus.core.metadata.TableInfo;
import com.baomidou.mybatisplus.core.metadata.TableInfoHelper;
import com.baomidou.mybatisplus.extension.plugins.MybatisPlusInterceptor;
import com.baomidou.mybatisplus.extension.plugins.inner.DynamicTableNameInnerInterceptor;
import com.baomidou.mybatisplus.extension.plugins.inner.InnerInterceptor;
import dev.idgen.mybatis.internal.parameter.KeyOwners;
import dev.idgen.mybatis.internal.parameter.KeyProperty;
import dev.idgen.mybatis.internal.sql.Dialect;
import dev.idgen.mybatis.internal.sql.SqlName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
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
        if (!handles(statement)) {
            return false;
        }
        return parameter instanceof Map<?, ?> arguments
                ? arguments.values().stream().anyMatch(MyBatisPlus::hasAssignedId)
                : hasAssignedId(parameter);
    }

    /** Whether this is an insert of a configuration that MyBatis-Plus has built. */
    public static boolean handles(MappedStatement statement) {
        return CORE
                && statement.getConfiguration() instanceof MybatisConfiguration
                && statement.getSqlCommandType() == SqlCommandType.INSERT;
    }

    /** An entity's table and id. */
    public record Mapping(String table, KeyProperty key) {
        public static Mapping of(TableInfo entity) {
            String column = new SqlName.Part(entity.getKeyColumn()).unquoted();
            return new Mapping(
                    entity.getTableName(), new KeyProperty(0, List.of(), entity.getKeyProperty(), column, false));
        }
    }

    /** The parameter's entities with {@code ASSIGN_ID}, in their order. */
    public static Map<Mapping, List<Object>> entitiesWithAssignId(@Nullable Object parameter) {
        if (parameter == null) {
            return Map.of();
        }
        Map<Mapping, List<Object>> entities = new LinkedHashMap<>();
        // MyBatis passes each argument under several names.
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Object argument : parameter instanceof Map<?, ?> map ? map.values() : List.of(parameter)) {
            Collection<?> elements = KeyOwners.elements(argument);
            for (Object entity : elements == null ? Collections.singleton(argument) : elements) {
                TableInfo info = entity == null ? null : TableInfoHelper.getTableInfo(entity.getClass());
                if (info != null && info.havePK() && info.getIdType() == IdType.ASSIGN_ID && seen.add(entity)) {
                    entities.computeIfAbsent(Mapping.of(info), same -> new ArrayList<>())
                            .add(entity);
                }
            }
        }
        return entities;
    }

    private static boolean hasAssignedId(@Nullable Object argument) {
        Collection<?> elements = KeyOwners.elements(argument);
        Object entity = elements == null || elements.isEmpty()
                ? argument
                : elements.iterator().next();
        TableInfo table = entity == null ? null : TableInfoHelper.getTableInfo(entity.getClass());
        return table != null && table.havePK() && table.getIdType().name().startsWith("ASSIGN_");
    }

    /** The table that its dynamic table names will put in place of {@code written}, in SQL that may not be known. */
    public static SqlName renamed(Configuration configuration, SqlName written, @Nullable String sql, Dialect dialect) {
        SqlName name = written;
        for (BinaryOperator<String> renamer : renamers(configuration)) {
            name = SqlName.parse(renamer.apply(sql == null ? "insert into " + name : sql, name.toString()), dialect);
        }
        return name;
    }

    private static List<BinaryOperator<String>> renamers(Configuration configuration) {
        if (!PLUGINS) {
            return List.of();
        }
        List<BinaryOperator<String>> renamers = new ArrayList<>();
        for (Interceptor plugin : configuration.getInterceptors()) {
            if (plugin instanceof MybatisPlusInterceptor plus) {
                for (InnerInterceptor inner : plus.getInterceptors()) {
                    if (inner instanceof DynamicTableNameInnerInterceptor dynamic) {
                        renamers.add(dynamic.getTableNameHandler()::dynamicTableName);
                    }
                }
            }
        }
        return renamers;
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
