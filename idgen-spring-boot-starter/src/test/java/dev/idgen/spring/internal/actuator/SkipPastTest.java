package dev.idgen.spring.internal.actuator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdAllocator;
import dev.idgen.hibernate.SegmentId;
import dev.idgen.jdbc.TableSequence;
import dev.idgen.spring.ApplicationFixture;
import dev.idgen.spring.Order;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

class SkipPastTest extends ApplicationFixture {
    @Entity
    @Table(name = "orders")
    static class SmallOrder {
        @Id
        @SegmentId
        Integer id;
    }

    private ApplicationContextRunner exposed() {
        return application().withPropertyValues("management.endpoints.web.exposure.include=idgen");
    }

    private static String skipPast(ApplicationContext context, String key, String value) {
        var answer = context.getBean(IdgenWebEndpoint.class).skipPast(key, value);
        return answer.getStatus() + " " + answer.getBody();
    }

    @ParameterizedTest
    @CsvSource({
        "odrers, 5, Check the spelling",
        "orders, 1.5, whole number",
        "orders, -1, whole number",
        "orders, 5000, ends at 5000",
        "orders, 5001, ends at 5000"
    })
    void aBadRequestGetsItsReasonAndLeavesNoTrace(String key, String value, String reason) {
        exposed().withPropertyValues("idgen.max-value=5000").run(context -> {
            next(context);
            assertThat(skipPast(context, key, value)).startsWith("400").contains(reason);
            assertThat(next(context)).isEqualTo(2);
            assertThat(context.getBean(IdAllocator.class).stats()).hasSize(1);
        });
    }

    @ParameterizedTest
    @CsvSource({"true, bigint", "false, int"})
    void anEntitysTypeAndColumnLimitAKeyThatIsNotUsedYet(boolean small, String column) {
        database.execute("create table orders (id " + column + " primary key, customer varchar(50))");
        application().run(ApplicationFixture::next);
        jpa(exposed(), small ? SmallOrder.class : Order.class).run(context -> {
            assertThat(skipPast(context, "ORDERS", "3000000000")).contains("400", "ends at 2147483647");
            assertThat(skipPast(context, "orders", "9000")).startsWith("200");
            assertThat(next(context)).isEqualTo(9001);
        });
    }

    @Test
    void anIntegerEntityDoesNotEndAKeyThatItSharesWithAWiderTable() {
        database.execute(
                "create table orders (id int primary key, customer varchar(50))",
                "create table archive (id bigint primary key)",
                "insert into archive values (3000000000)");
        jpa(exposed(), SmallOrder.class).run(context -> {
            assertThat(skipPast(context, "orders", "9000")).startsWith("200");

            TableSequence archive = TableSequence.of(
                    context.getBean(IdAllocator.class), database.unpooled(), "archive", "id", "orders");
            assertThat(archive.next()).isEqualTo(3_000_000_001L);
        });
    }

    @Test
    void anUnusedKeyWithoutAnEntityNeedsItsLimitSet() {
        application().run(ApplicationFixture::next);
        exposed().run(context -> {
            assertThat(skipPast(context, "orders", "9000")).contains("400", "set idgen.keys.orders.max-value");
            assertThat(context.getBean(IdAllocator.class).stats()).isEmpty();
        });
        exposed().withPropertyValues("idgen.keys.orders.max-value=10000").run(context -> {
            assertThat(skipPast(context, "orders", "10001")).contains("400", "ends at 10000");
            assertThat(context.getBean(IdAllocator.class).stats()).isEmpty();
            assertThat(skipPast(context, "orders", "9000")).startsWith("200");
            assertThat(next(context)).isEqualTo(9001);
        });
    }
}
