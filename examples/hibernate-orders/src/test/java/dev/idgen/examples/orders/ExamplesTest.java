package dev.idgen.examples.orders;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ExamplesTest {
    @Test
    void theQuickStartSavesAnOrder() {
        assertThat(outputOf(QuickStart::main)).isEqualToIgnoringNewLines("Saved order 1");
    }

    @Test
    void theDemoStartsAboveTheExistingRowsAndFindsNoDuplicate() {
        assertThat(outputOf(Demo::main))
                .contains("inserted     10000 orders with ids 196, 197, 198")
                .containsPattern("Counter row +name=orders, max_id=\\d{5,}, step=\\d+")
                .containsPattern("Rows in the table +20195\\R")
                .containsPattern("Duplicate ids +0\\R")
                .containsPattern("\\d+ ms with idgen, \\d+ ms with IDENTITY");
    }

    @Test
    void anInvoiceGetsABusinessNumber() {
        try (Node node = Node.start()) {
            assertThat(node.insert(1, Invoice::new).get(0).number).matches("INV-\\d{8}-000001");
        }
    }

    private static String outputOf(Consumer<String[]> main) {
        PrintStream console = System.out;
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        System.setOut(new PrintStream(output, true, UTF_8));
        try {
            main.accept(new String[0]);
        } finally {
            System.setOut(console);
        }
        return output.toString(UTF_8);
    }
}
