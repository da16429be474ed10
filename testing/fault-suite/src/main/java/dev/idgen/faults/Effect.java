package dev.idgen.faults;

/** What faults did to the nodes. A fault that nothing felt would prove nothing. */
record Effect(
        long faults, long felt, long failedStoreCalls, long failedCalls, long rewindsNoticed, long countersRepaired) {
    static final Effect NONE = new Effect(0, 0, 0, 0, 0, 0);

    /** The nodes' totals up to now. */
    static Effect on(Fleet fleet) {
        return new Effect(
                0,
                0,
                fleet.total(timeline -> timeline.all(Event.StoreFailed.class).size()),
                fleet.total(Effect::failedCalls),
                fleet.total(timeline -> timeline.stats().rewindsNoticed()),
                fleet.total(timeline -> timeline.stats().countersRepaired()));
    }

    /** Leaves out the calls before a node's first id, which fail only because its JVM is still warming up. */
    private static long failedCalls(Timeline timeline) {
        long warm = timeline.all(Event.Stats.class).stream()
                .filter(stats -> stats.issued() > 0)
                .mapToLong(Event.Stats::at)
                .findFirst()
                .orElse(Long.MAX_VALUE);
        return timeline.all(Event.SlowOrFailedCall.class).stream()
                .filter(call -> call.failed() && call.began() > warm)
                .count();
    }

    /** The effect of the one fault between the totals {@code before} and these. */
    Effect since(Effect before) {
        long storeCalls = failedStoreCalls - before.failedStoreCalls;
        long calls = failedCalls - before.failedCalls;
        long noticed = rewindsNoticed - before.rewindsNoticed;
        long repaired = countersRepaired - before.countersRepaired;
        return new Effect(1, storeCalls + calls + noticed + repaired > 0 ? 1 : 0, storeCalls, calls, noticed, repaired);
    }

    Effect plus(Effect other) {
        return new Effect(
                faults + other.faults,
                felt + other.felt,
                failedStoreCalls + other.failedStoreCalls,
                failedCalls + other.failedCalls,
                rewindsNoticed + other.rewindsNoticed,
                countersRepaired + other.countersRepaired);
    }
}
