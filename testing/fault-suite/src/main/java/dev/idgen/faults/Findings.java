package dev.idgen.faults;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What the checker found. */
final class Findings {
    private static final int EXAMPLES_OF_A_KIND = 3;

    enum Violation {
        DUPLICATE,
        NOT_RISING,
        NOT_RESERVED,
        LATE_CALL
    }

    private final Map<Violation, Integer> violations = new EnumMap<>(Violation.class);
    private final List<String> examples = new ArrayList<>();
    private final Map<DuplicateRules.Verdict, Long> duplicates = new EnumMap<>(DuplicateRules.Verdict.class);
    private long longestCall;

    void add(Violation kind, String example) {
        if (violations.merge(kind, 1, Integer::sum) <= EXAMPLES_OF_A_KIND) {
            examples.add(kind + ": " + example);
        }
    }

    void addDuplicates(DuplicateRules.Verdict verdict, long ids) {
        duplicates.merge(verdict, ids, Long::sum);
    }

    void addCall(long nanos) {
        longestCall = Math.max(longestCall, nanos);
    }

    int count(Violation kind) {
        return violations.getOrDefault(kind, 0);
    }

    /** Empty if every promise was kept. */
    List<String> examples() {
        return List.copyOf(examples);
    }

    /** How many different ids were issued more than once, with this verdict. */
    long duplicates(DuplicateRules.Verdict verdict) {
        return duplicates.getOrDefault(verdict, 0L);
    }

    /** In nanoseconds, among the calls that failed or took longer than the timeout. */
    long longestCall() {
        return longestCall;
    }
}
