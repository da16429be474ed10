package dev.idgen.spring.internal.aot;

import dev.idgen.internal.config.DataSources;
import dev.idgen.spring.internal.config.IdgenProperties;
import dev.idgen.spring.internal.jpa.HibernateConfiguration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.TypeReference;
import org.springframework.boot.context.properties.bind.BindableRuntimeHintsRegistrar;
import org.springframework.util.ClassUtils;

/** What idgen's modules load by name or reach by reflection, for native images. */
public final class IdgenRuntimeHints implements RuntimeHintsRegistrar {
    private static final String EXECUTOR = "org.apache.ibatis.executor.Executor";

    private static final List<String> CALLED_BY_NAME = List.of(
            "com.alibaba.druid.pool.DruidAbstractDataSource$PhysicalConnectionInfo",
            "io.lettuce.core.RedisClient",
            "jakarta.persistence.EntityManagerFactory",
            "org.hibernate.annotations.GenericGenerator",
            "org.hibernate.event.spi.PreUpsertEvent",
            "org.springframework.orm.hibernate5.LocalSessionFactoryBean",
            "org.springframework.orm.jpa.hibernate.LocalSessionFactoryBean",
            "org.springframework.data.jdbc.core.convert.DataAccessStrategy",
            EXECUTOR,
            "org.apache.ibatis.mapping.MappedStatement",
            "org.apache.ibatis.mapping.MappedStatement$Builder",
            "org.apache.ibatis.mapping.ParameterMapping",
            "org.apache.ibatis.type.TypeHandlerRegistry",
            "com.baomidou.mybatisplus.extension.plugins.MybatisPlusInterceptor",
            "com.baomidou.mybatisplus.core.MybatisConfiguration");

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        BindableRuntimeHintsRegistrar.forTypes(IdgenProperties.class).registerHints(hints);
        hints.resources().registerPattern("dev/idgen/jdbc/*.sql");
        ReflectionHints reflection = hints.reflection();
        Stream.of(CALLED_BY_NAME, DataSources.CLASS_NAMES)
                .flatMap(List::stream)
                .forEach(type -> reflection.registerTypeIfPresent(loader, type, MemberCategory.INVOKE_PUBLIC_METHODS));
        if (ClassUtils.isPresent(HibernateConfiguration.HIBERNATE, loader)) {
            Stream.of(
                            "dev.idgen.hibernate.SegmentIdGenerator",
                            "dev.idgen.hibernate.internal.boot.IdgenBootstrap",
                            "dev.idgen.hibernate.internal.boot.ReplacementContributor",
                            "dev.idgen.hibernate.internal.ids.AnnotationGenerator")
                    .forEach(type ->
                            reflection.registerType(TypeReference.of(type), MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS));
        }
        if (ClassUtils.isPresent(EXECUTOR, loader)) {
            // The plugin reads a statement's dynamic SQL from the fields of its parts.
            Stream.of(
                            "DynamicSqlSource",
                            "MixedSqlNode",
                            "StaticTextSqlNode",
                            "TextSqlNode",
                            "IfSqlNode",
                            "TrimSqlNode",
                            "ForEachSqlNode",
                            "ChooseSqlNode")
                    .map(name -> TypeReference.of("org.apache.ibatis.scripting.xmltags." + name))
                    .forEach(type -> reflection.registerType(type, MemberCategory.DECLARED_FIELDS));
            reflection.registerType(
                    TypeReference.of("org.apache.ibatis.mapping.BoundSql"), MemberCategory.DECLARED_FIELDS);
            hints.proxies().registerJdkProxy(TypeReference.of(EXECUTOR));
            reflection.registerType(
                    TypeReference.of("org.apache.ibatis.plugin.Plugin"),
                    type -> type.withField("target").withField("interceptor"));
            reflection.registerType(
                    TypeReference.of("org.apache.ibatis.executor.keygen.SelectKeyGenerator"),
                    type -> type.withField("executeBefore"));
        }
    }
}
