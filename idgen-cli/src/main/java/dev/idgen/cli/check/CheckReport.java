package dev.idgen.cli.check;

import dev.idgen.cli.check.Finding.Level;
import dev.idgen.cli.stored.KeyState;
import dev.idgen.cli.terminal.Terminal;
import dev.idgen.cli.terminal.TextTable;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Collects the results, so that a check which fails midway prints no half table. */
final class CheckReport {
    private final List<Object[]> rows = new ArrayList<>();
    private final List<Finding> findings = new ArrayList<>();
    private final List<String> withoutCounter = new ArrayList<>();

    /** The worst finding about the store. No table can be better, since its counter is there. */
    private Level ofStore = Level.OK;

    void add(String table, KeyState key, TableCheck.Result result) {
        Level worst = Collections.max(List.of(worstOf(result.findings()), ofStore));
        rows.add(new Object[] {
            table,
            key.key(),
            result.highestId(),
            key.exists() ? result.counter() : "none",
            key.ceiling().isLifted() ? "-" : key.ceiling().upTo(),
            result.generatesKeys() ? "yes" : "no",
            TextTable.percent(result.used()),
            result.room(),
            worst == Level.NOTE ? Level.OK : worst
        });
        result.findings().forEach(finding -> addFinding(table, finding));
    }

    void addUnread(String table, KeyState key, Finding why) {
        rows.add(new Object[] {
            table, key.key(), "?", key.exists() ? key.value() : "none", "?", "?", "?", "?", why.level()
        });
        addFinding(table, why);
    }

    void addWithoutCounter(String table) {
        withoutCounter.add(table);
    }

    /** Something that concerns every counter. Add it before the tables. */
    void addForStore(Finding finding) {
        ofStore = Collections.max(List.of(ofStore, finding.level()));
        findings.add(finding);
    }

    /** Something about a counter that has no table. */
    void add(Finding finding) {
        findings.add(finding);
    }

    private void addFinding(String table, Finding finding) {
        findings.add(new Finding(finding.level(), table + " " + finding.text()));
    }

    boolean isEmpty() {
        return rows.isEmpty();
    }

    Level worst() {
        return worstOf(findings);
    }

    private static Level worstOf(List<Finding> findings) {
        return findings.stream()
                .map(Finding::level)
                .max(Comparator.naturalOrder())
                .orElse(Level.OK);
    }

    void print(PrintWriter out) {
        try (TextTable table = new TextTable(
                out, "TABLE", "KEY", "HIGHEST ID", "COUNTER", "CEILING", "GENERATES KEYS", "USED", "ROOM", "RESULT")) {
            rows.forEach(table::add);
        }
        if (!withoutCounter.isEmpty()) {
            out.println();
            out.println(Terminal.printable(
                    "Not checked, since they have no counter: " + String.join(", ", withoutCounter)));
        }
        if (!findings.isEmpty()) {
            out.println();
            findings.forEach(finding -> out.println(Terminal.printable(finding.level() + ": " + finding.text())));
        }
    }
}
