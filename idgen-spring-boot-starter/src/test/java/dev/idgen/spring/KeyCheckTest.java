package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.idgen.spring.HibernateTest.Ticket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.slf4j.LoggerFactory;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class KeyCheckTest extends ApplicationFixture {
    private final Logger logger = (Logger) LoggerFactory.getLogger("dev.idgen");

    @BeforeEach
    void showInformation() {
        logger.setLevel(Level.INFO);
    }

    @AfterEach
    void restoreLevel() {
        logger.setLevel(null);
    }

    @Test
    void anEntitysStartIsLoggedAndAMisspeltKeyIsAWarning(CapturedOutput log) {
        jpa(application(), Ticket.class)
                .withPropertyValues(
                        "idgen.hibernate.replace=auto",
                        "idgen.keys.tickets.start-above=70",
                        "idgen.keys.ticket.start-above=1000")
                .run(context -> assertThat(log.getAll())
                        .contains("from the key \"tickets\", above its rows and above 70")
                        .containsPattern("WARN.*idgen.keys.ticket.start-above.* matches no.*tickets")
                        .containsOnlyOnce("matches no"));
    }

    @Test
    void listedTablesFormatsAndBeansHaveKeysToo(CapturedOutput log) {
        myBatis(application())
                .withBean(DatabaseInitializationTest.EarlyBird.class)
                .withPropertyValues(
                        "idgen.mybatis.tables=shop.Order_Items, log_*",
                        "idgen.mybatis.table-keys.bill=invoice",
                        "idgen.formats.customers.format=CUST-{000}",
                        "idgen.keys.order_items.step=5",
                        "idgen.keys.log_a.step=5",
                        "idgen.keys.invoice.step=5",
                        "idgen.keys.cust-.timeout=5s",
                        "idgen.keys.tickets.step=5",
                        "idgen.keys.order-items.start-above=1000")
                .run(context -> assertThat(log.getAll())
                        .contains("idgen.keys.order-items.start-above\" matches no")
                        .containsOnlyOnce("matches no"));
    }
}
