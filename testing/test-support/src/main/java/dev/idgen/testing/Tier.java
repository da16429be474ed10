package dev.idgen.testing;

/** Keeps servers and the git history out of plain {@code mvn verify}, even on a machine that has them. */
final class Tier {
    private Tier() {}

    /** Programs that the build's test runner did not start, such as the benchmarks, may use everything. */
    static boolean isFull() {
        return !"quick".equals(System.getProperty("test.tier"));
    }

    static void requireFull(String need) {
        if (!isFull()) {
            throw new IllegalStateException("The quick tier has no servers and no git history, and this test needs "
                    + need + ". Mark it @FullTier, and run it with -Pfull.");
        }
    }
}
