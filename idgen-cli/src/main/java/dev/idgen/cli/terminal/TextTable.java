package dev.idgen.cli.terminal;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** Prints rows in columns, a batch at a time, so that any number of rows fits in memory. Closing prints the rest. */
public final class TextTable implements AutoCloseable {
    private static final int ROWS_IN_A_BATCH = 5000;

    private final PrintWriter out;
    private final int[] widths;
    private final List<String[]> batch = new ArrayList<>();

    public TextTable(PrintWriter out, String... headings) {
        this.out = out;
        this.widths = new int[headings.length];
        add((Object[]) headings);
    }

    /** A share from 0 to 1, rounded down so that only a full range shows as 100%. */
    public static String percent(double share) {
        long tenths = (long) (share * 1000);
        return tenths / 10 + "." + tenths % 10 + "%";
    }

    public void add(Object... cells) {
        String[] texts = new String[cells.length];
        for (int column = 0; column < cells.length; column++) {
            texts[column] = Terminal.printable(cells[column].toString());
            widths[column] = Math.max(widths[column], texts[column].length());
        }
        batch.add(texts);
        if (batch.size() == ROWS_IN_A_BATCH) {
            printBatch();
        }
    }

    private void printBatch() {
        for (String[] texts : batch) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < texts.length; column++) {
                line.append(texts[column]).append(" ".repeat(widths[column] - texts[column].length() + 2));
            }
            out.println(line.toString().stripTrailing());
        }
        batch.clear();
    }

    @Override
    public void close() {
        printBatch();
    }
}
