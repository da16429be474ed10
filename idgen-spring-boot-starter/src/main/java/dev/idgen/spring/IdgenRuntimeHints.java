package dev.idgen.spring;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.TypeReference;
import org.springframework.util.ClassUtils;

/** What idgen's modules load by name or reach by reflection, for native images. */
final class IdgenRuntimeHints implements RuntimeHintsRegistrar {
    private static final String EXECUTOR = "org.apache.ibatis.executor.Executor";

    private static final List<String> CALLED_BY_NAME = List.of(
            "com.alibaba.druid.pool.DruidAbstractDataSource$PhysicalConnectionInfo",
            Stores.LETTUCE,
            InitializationOrder.JPA_FACTORY,
            EXECUTOR,
            "org.apache.ibatis.mapping.MappedStatement",
            "org.apache.ibatis.mapping.MappedStatement$Builder",
            "org.apache.ibatis.mapping.ParameterMapping",
            "org.apache.ibatis.type.TypeHandlerRegistry",
            "com.baomidou.mybatisplus.extension.plugins.MybatisPlusInterceptor",
            MyBatisFactoryPreparer.MYBATIS_PLUS);

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        hints.resources().registerPattern("dev/idgen/jdbc/*.sql");
        ReflectionHints reflection = hints.reflection();
        Stream.of(
                        CALLED_BY_NAME,
                        DataSources.POOLS,
                        DataSources.ROUTERS,
                        DataSources.LOGIN_ADAPTERS,
                        HibernateFactoryPreparer.NATIVE_FACTORY_BEANS)
                .flatMap(List::stream)
                .forEach(type -> reflection.registerTypeIfPresent(loader, type, MemberCategory.INVOKE_PUBLIC_METHODS));
        if (ClassUtils.isPresent(HibernateConfiguration.HIBERNATE, loader)) {
            Stream.of("dev.idgen.hibernate.SegmentIdGenerator", "dev.idgen.hibernate.IdgenBootstrap")
                    .forEach(type ->
                            reflection.registerType(TypeReference.of(type), MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS));
        }
        if (ClassUtils.isPresent(EXECUTOR, loader)) {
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
