package dev.idgen.benchmarks;

import java.util.Locale;

/** Prints result tables. */
final class Markdown {
    private Markdown() {}

    static void table(String title, String... columns) {
        System.out.printf(
                "%n### %s%n%n| %s |%n|---|%s%n", title, String.join(" | ", columns), "--:|".repeat(columns.length - 1));
    }

    static void row(String... cells) {
        System.out.println("| " + String.join(" | ", cells) + " |");
    }

    static String number(double value, int decimals) {
        return String.format(Locale.ROOT, "%,." + decimals + "f", value);
    }
}
