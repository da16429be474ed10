package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.FormattedSequence;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BusinessNumbersTest extends ApplicationFixture {
    record Billing(FormattedSequence invoiceNumbers, FormattedSequence customers) {}

    @Test
    void eachNameIsABeanThatIsInjectedByThatName() {
        application()
                .withPropertyValues(
                        "idgen.numbers.invoiceNumbers.format=INV-{yyyyMMdd}-{000000}",
                        "idgen.numbers.invoice-numbers.zone=Europe/Berlin",
                        "idgen.numbers.customers.format=CUST-{000000}",
                        "idgen.numbers.customers.step=50")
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
            idgen.numbers.a.step=5                                          | idgen.numbers.a.format is missing
            idgen.numbers.a.fromat=A{00}                                    | Unknown setting "idgen.numbers.a.fromat"
            idgen.numbers.a.format=A{yyyy}{00}                              | needs a time zone
            idgen.numbers.a.format=A{yyyy}{00} idgen.numbers.a.zone=Berlin  | idgen.numbers.a.zone is "Berlin"
            idgen.numbers.a.format=A{00} idgen.numbers.a.step=0             | idgen.numbers.a.step is "0"
            idgen.numbers.mine.format=A{00}                                 | "mine", which exists already
            """)
    void aMistakeStopsStartUp(String properties, String message) {
        application()
                .withBean("mine", Object.class, Object::new)
                .withPropertyValues(properties.split(" ", -1))
                .run(context -> assertThat(report(context)).contains(message));
    }
}
