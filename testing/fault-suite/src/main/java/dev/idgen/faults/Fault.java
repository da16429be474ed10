package dev.idgen.faults;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * One entry of a schedule.
 *
 * @param node the node that is killed or replaced; among stripes, the fault strikes the one that this node draws from
 * @param key the row that is deleted
 * @param newcomer whether, at a rewind, a new process draws while the others are cut off
 */
record Fault(Kind kind, int node, String key, boolean newcomer, Duration length) {
    /** Longer than the stores' own timeouts. */
    private static final Duration LONG_OUTAGE = Duration.ofMillis(4500);

    enum Kind {
        KILL_NODE("kill -9 of a node"),
        KILL_SERVER("kill -9 of the server"),
        KILL_LAZY_SERVER("kill -9 with lazy commits"),
        FREEZE_SERVER("Frozen server"),
        CUT("Connections cut"),
        BLACK_HOLE("Connections black-holed"),
        LOSE_COMMIT_REPLY("Commit never acknowledged"),
        READ_ONLY("Read-only server"),
        DELETE_ROW("Deleted row"),
        DROP_TABLE("Dropped table"),
        RESTORE_BACKUP("Restored backup"),
        PG_RESTORE("pg_dump and pg_restore"),
        MYSQL_DUMP("mysqldump, loaded back"),
        FAILOVER("Failover to a lagging replica"),
        FAILOVER_IN_BURST("Failover during a burst"),
        SWITCH_OVER("Switch-over");

        final String title;

        Kind(String title) {
            this.title = title;
        }
    }

    /** Shuffled rounds in which each kind comes once. The same seed gives the same schedule. */
    static List<Fault> schedule(Target target, long seed, int rounds) {
        Random random = new Random(seed * Target.values().length + target.name().hashCode());
        List<Kind> kinds = new ArrayList<>(
                Arrays.stream(Kind.values()).filter(target::canSuffer).toList());
        List<Fault> faults = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            Collections.shuffle(kinds, random);
            for (Kind kind : kinds) {
                faults.add(new Fault(
                        kind,
                        random.nextInt(Fleet.SIZE),
                        Node.KEYS.get(random.nextInt(Node.KEYS.size())),
                        random.nextBoolean(),
                        round % 3 == 1 && random.nextBoolean()
                                ? LONG_OUTAGE
                                : Duration.ofMillis(random.nextInt(700, 1600))));
            }
        }
        return faults;
    }
}
