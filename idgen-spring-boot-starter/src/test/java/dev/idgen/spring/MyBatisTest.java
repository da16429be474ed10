package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.baomidou.mybatisplus.annotation.TableName;
import com.baomidou.mybatisplus.autoconfigure.MybatisPlusAutoConfiguration;
import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import com.baomidou.mybatisplus.spring.MybatisSqlSessionFactoryBean;
import dev.idgen.IdAllocator;
import dev.idgen.mybatis.SegmentIdInterceptor;
import java.util.List;
import org.apache.ibatis.session.SqlSessionFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mybatis.spring.SqlSessionFactoryBean;
import org.mybatis.spring.SqlSessionTemplate;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

class MyBatisTest extends ApplicationFixture {
    @TableName("orders")
    static class PlusOrder {
        Long id;
        String customer = "Ada";
    }

    interface PlusMapper extends BaseMapper<PlusOrder> {}

    @BeforeEach
    void createTable() {
        database.execute(ORDERS);
    }

    private ApplicationContextRunner withHandBuiltFactory(SegmentIdInterceptor... plugins) {
        SqlSessionFactoryBean factory = new SqlSessionFactoryBean();
        factory.setDataSource(database.unpooled());
        factory.setPlugins(plugins);
        return myBatis(application()).withBean("own", SqlSessionFactoryBean.class, () -> factory);
    }

    private static void assertOnePluginDrawsFromTheAllocator(ApplicationContext context) {
        assertThat(List.of(next(context), insert(context))).containsExactly(1L, 2L);
        assertThat(context.getBean(SqlSessionFactory.class).getConfiguration().getInterceptors())
                .containsExactly(context.getBean(SegmentIdInterceptor.class));
    }

    @Test
    void theStartersFactoryGetsThePluginOnce() {
        myBatis(application()).run(MyBatisTest::assertOnePluginDrawsFromTheAllocator);
    }

    @Test
    void aHandBuiltFactoryGetsThePlugin() {
        withHandBuiltFactory().run(MyBatisTest::assertOnePluginDrawsFromTheAllocator);
    }

    @Test
    void aPluginThatIsNoBeanStopsStartUp() {
        withHandBuiltFactory(new SegmentIdInterceptor())
                .run(context ->
                        assertThat(report(context)).contains("\"own\" has a SegmentIdInterceptor that is no bean"));
    }

    @Test
    void theApplicationsPluginBeanIsUsed() {
        ApplicationContextRunner application =
                withHandBuiltFactory().withBean("mine", SegmentIdInterceptor.class, SegmentIdInterceptor::new);
        application.run(context -> {
            assertThat(insert(context)).isEqualTo(1);
            assertThat(context.getBean(IdAllocator.class).stats()).isEmpty();
        });
        application
                .withPropertyValues("idgen.mybatis.tables=orders")
                .run(context -> assertThat(report(context)).contains("idgen.mybatis.tables would have no effect"));
    }

    @Test
    void settingsReachThePlugin() {
        myBatis(application())
                .withPropertyValues("idgen.mybatis.tableKeys.orders=sales", "idgen.keys.sales.start-above=40")
                .run(context -> assertThat(insert(context)).isEqualTo(41));
    }

    @ParameterizedTest(name = "hand-built: {0}")
    @ValueSource(booleans = {false, true})
    void myBatisPlusAssignsIdsFromIdgenByOptIn(boolean handBuilt) {
        ApplicationContextRunner application =
                application().withConfiguration(AutoConfigurations.of(MybatisPlusAutoConfiguration.class));
        if (handBuilt) {
            application = application.withBean(MybatisSqlSessionFactoryBean.class, () -> {
                MybatisSqlSessionFactoryBean factory = new MybatisSqlSessionFactoryBean();
                factory.setDataSource(database.unpooled());
                return factory;
            });
        }
        application
                .withPropertyValues("idgen.mybatis-plus.assign-id=true")
                .run(context -> assertThat(List.of(next(context), insertWithPlus(context)))
                        .containsExactly(1L, 2L));
        application.run(context ->
                assertThat(insertWithPlus(context)).as("a snowflake id").isGreaterThan(1L << 50));
    }

    @Test
    void tablesThatAreNotIdgensKeepTheConfiguredGenerator() {
        ApplicationContextRunner application = application()
                .withConfiguration(AutoConfigurations.of(MybatisPlusAutoConfiguration.class))
                .withPropertyValues("idgen.mybatis-plus.assign-id=true", "idgen.mybatis.exclude-tables=orders");
        application
                .withBean(IdentifierGenerator.class, () -> entity -> 77L)
                .run(context -> assertThat(insertWithPlus(context)).isEqualTo(77));
        application
                .withPropertyValues(
                        "mybatis-plus.global-config.sequence.worker-id=21",
                        "mybatis-plus.global-config.sequence.datacenter-id=9")
                .run(context -> assertThat((insertWithPlus(context) >> 12) & 1023)
                        .as("the snowflake's data centre and worker")
                        .isEqualTo(9 * 32 + 21));
    }

    private static long insertWithPlus(ApplicationContext context) {
        SqlSessionTemplate session = context.getBean(SqlSessionTemplate.class);
        session.getConfiguration().addMapper(PlusMapper.class);
        PlusOrder order = new PlusOrder();
        session.getMapper(PlusMapper.class).insert(order);
        return order.id;
    }

    @Test
    void anEntitysKeyWinsOverTableKeys() {
        myBatis(jpa(application()))
                .withPropertyValues("idgen.mybatis.table-keys.orders=sales")
                .run(context ->
                        assertThat(List.of(insert(context), persist(context))).containsExactly(1L, 2L));
    }
}
