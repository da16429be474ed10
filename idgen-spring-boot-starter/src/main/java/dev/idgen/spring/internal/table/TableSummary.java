package dev.idgen.spring.internal.table;

import java.util.List;
import java.util.Map;

/**
 * What idgen will do with the application's tables.
 *
 * @param served each table that gets ids, with a description of its counter
 * @param unmatched the names in {@code idgen.mybatis.*} that match no table, each with its setting
 * @param refused the statements that will be refused when their rows need ids, each with the reason
 * @param unchecked why the summary may be incomplete
 */
public record TableSummary(
        Map<String, String> served, List<String> unmatched, Map<String, String> refused, List<String> unchecked) {
    /** An application may have thousands of shards, or of generated statements. */
    private static final int MOST_LINES = 100;

    boolean needsAttention() {
        return !(unmatched.isEmpty() && refused.isEmpty() && unchecked.isEmpty());
    }

    public Map<String, Object> toMap() {
        return Map.of("served", served, "unmatched", unmatched, "refusedStatements", refused, "unchecked", unchecked);
    }

    /** For the log. */
    String text() {
        StringBuilder text = new StringBuilder(served.isEmpty() ? "idgen knows of no table to give ids to." : "");
        append(text, "idgen gives ids to these tables:", lines(served, " from "));
        append(text, "These names match no table:", unmatched);
        append(
                text,
                "These statements will be refused if they are called with rows that need ids:",
                lines(refused, ": "));
        append(text, "This could not be checked:", unchecked);
        return text.toString().strip();
    }

    private static List<String> lines(Map<String, String> entries, String between) {
        return entries.entrySet().stream()
                .map(entry -> entry.getKey() + between + entry.getValue())
                .toList();
    }

    private static void append(StringBuilder text, String heading, List<String> lines) {
        if (!lines.isEmpty()) {
            text.append('\n').append(heading);
            // A quoted name or a driver's message may hold a line break.
            lines.stream().limit(MOST_LINES).forEach(line -> text.append("\n  ").append(line.replaceAll("\\R", " ")));
        }
        if (lines.size() > MOST_LINES) {
            text.append("\n  and ").append(lines.size() - MOST_LINES).append(" more, which the idgen endpoint shows");
        }
    }
}
