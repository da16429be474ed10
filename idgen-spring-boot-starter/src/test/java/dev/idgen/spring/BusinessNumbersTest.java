package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.FormattedSequence;
import dev.idgen.hibernate.SegmentId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Options;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mybatis.spring.SqlSessionTemplate;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.context.ApplicationContext;

class BusinessNumbersTest extends ApplicationFixture {
    record Billing(FormattedSequence invoiceNumbers, FormattedSequence customers) {}

    @Entity
    @Table(name = "invoices")
    static class Invoice {
        @Id
        @SegmentId(format = "INV-{0000}")
        String id;
    }

    interface InvoiceMapper {
        @Insert("insert into invoices (total) values (5)")
        @Options(keyProperty = "id")
        void insert(Invoice invoice);
    }

    private static String insertInvoice(ApplicationContext context) {
        SqlSessionTemplate session = context.getBean(SqlSessionTemplate.class);
        session.getConfiguration().addMapper(InvoiceMapper.class);
        Invoice invoice = new Invoice();
        session.getMapper(InvoiceMapper.class).insert(invoice);
        return invoice.id;
    }

    @Test
    void myBatisTakesATablesFormatFromItsEntityOrFromProperties() {
        database.execute("create table invoices (id varchar(20) primary key, total int)");
        myBatis(jpa(application(), Invoice.class))
                .run(context -> assertThat(insertInvoice(context)).isEqualTo("INV-0001"));
        myBatis(application())
                .withPropertyValues("idgen.mybatis.formats.invoices.format=BILL-{00}")
                .run(context -> assertThat(insertInvoice(context)).isEqualTo("BILL-01"));
    }

    @Test
    void eachNameIsABeanThatIsInjectedByThatName() {
        application()
                .withPropertyValues(
                        "idgen.formats.invoiceNumbers.format=INV-{yyyyMMdd}-{000000}",
                        "idgen.formats.invoice-numbers.zone=Europe/Berlin",
                        "idgen.formats.customers.format=CUST-{000000}",
                        "idgen.formats.customers.step=50")
                .withBean(Billing.class)
                .run(context -> {
                    Billing billing = context.getBean(Billing.class);
                    assertThat(billing.invoiceNumbers().next()).matches("INV-\\d{8}-000001");
                    assertThat(billing.customers().next()).isEqualTo("CUST-000001");
                    assertThat(database.queryLong("select step from idgen_segment where name = 'cust-'"))
                            .isEqualTo(50);
                });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            idgen.formats.a.step=5                                          | idgen.formats.a.format is missing
            idgen.formats.a=A{00}                                           | as idgen.formats.a.format.
            idgen.mybatis.formats.coded=C-{0000}                            | as idgen.mybatis.formats.coded.format.
            idgen.formats.a.fromat=A{00}                                    | Unknown setting "idgen.formats.a.fromat"
            idgen.formats.a.format=A{yyyy}{00}                              | needs a time zone
            idgen.formats.a.format=A{yyyy}{00} idgen.formats.a.zone=Berlin  | idgen.formats.a.zone is "Berlin"
            idgen.formats.a.format=A{00} idgen.formats.a.step=0             | idgen.formats.a.step is "0"
            idgen.formats.mine.format=A{00}                                 | "mine", which exists already
            """)
    void aMistakeStopsStartUp(String properties, String message) {
        application()
                .withBean("mine", Object.class, Object::new)
                .withPropertyValues(properties.split(" ", -1))
                .run(context -> assertThat(report(context)).contains(message));
    }

    @Test
    void theDateComesFromTheClockBeanAlsoAfterAnEarlySearchByType() {
        application()
                .withBean(Clock.class, () -> Clock.fixed(Instant.parse("1999-12-31T23:30:00Z"), ZoneOffset.UTC))
                // As MyBatis's mapper scanner does.
                .withBean(BeanFactoryPostProcessor.class, () -> beans -> beans.getBeanNamesForType(Runnable.class))
                .withPropertyValues("idgen.formats.a.format=A{yyyy}-{00}", "idgen.formats.a.zone=Europe/Berlin")
                .run(context -> assertThat(
                                context.getBean(FormattedSequence.class).next())
                        .isEqualTo("A2000-01"));
    }
}
