package dev.idgen.cli.counters;

import static java.time.temporal.ChronoUnit.SECONDS;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.cli.connect.Stores;
import dev.idgen.cli.stored.KeyState;
import dev.idgen.cli.stored.Nodes;
import dev.idgen.cli.stored.Nodes.Node;
import dev.idgen.cli.stored.Records;
import dev.idgen.cli.stored.StoreSet;
import dev.idgen.cli.stored.StoreState;
import dev.idgen.cli.stored.TakeoverPlan;
import dev.idgen.cli.terminal.CommandException;
import dev.idgen.cli.terminal.Progress;
import dev.idgen.internal.access.Stripes;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.source.Ceiling;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes every key of the old stores continue in the new ones. It only raises counters, so it can be run again. */
final class Move {
    private static final List<String> MOVED_RECORDS =
            List.of(Keys.CEILING_PREFIX, TakeoverPlan.PREFIX, Keys.GROWTH_PREFIX);

    private final Stores oldStores;
    private final Stores newStores;
    private final StoreSet from;
    private final long margin;
    private final boolean assumeStopped;

    Move(Stores oldStores, Stores newStores, long margin, boolean assumeStopped) {
        this.oldStores = oldStores;
        this.newStores = newStores;
        // Unchecked, because a move is the way out of a broken set. The highest of any counters is safe.
        this.from = StoreSet.read(oldStores);
        this.margin = margin;
        this.assumeStopped = assumeStopped;
    }

    /** Writes nothing, and throws if the move is unsafe. */
    KeyList plan() {
        if (from.missingStripes() > 0 && margin == 0) {
            throw new CommandException(from.describeMissing()
                    + " A missing stripe may be ahead. List them all or, if one is lost, give a --margin.");
        }
        if (newStores.combined().isForeign()) {
            throw new CommandException("The new store needs idgen's own layout.");
        }
        StoreSet.readChecked(newStores).requireWhole();
        requireNoNodes();
        var unused = recordsOfKeys();
        KeyList keys = new KeyList();
        from.forEachKey(key -> keys.add(Keys.normalize(key.key()), floorOf(key)));
        if (keys.size() == 0) {
            throw new CommandException("There are no counters in " + oldStores + ". Is it the right store?");
        }
        return keys;
    }

    void run(Progress progress) {
        List<SegmentStore> stripes = Stripes.of(newStores.combined());
        // The ceilings go first, so that no counter is ever in the new store without its own.
        recordsOfKeys()
                .forEach((name, record) ->
                        stripes.forEach(stripe -> stripe.getAndUpdate(name, stored -> later(name, stored, record))));
        List<StoreState> targets = stripes.stream().map(StoreState::read).toList();
        from.forEachKey(key -> {
            for (StoreState target : targets) {
                target.store().getAndUpdate(Keys.normalize(key.key()), stored -> continued(key, stored, target));
            }
            progress.advance();
        });
        requireNoNodes();
        StoreSet.read(newStores).requireWhole();
    }

    private void requireNoNodes() {
        for (SegmentStore store : oldStores.listed()) {
            Nodes nodes = Nodes.of(store);
            if (nodes.anySeenJustNow()) {
                throw new CommandException("A node has used " + store + " in the last minute, and its ids would repeat."
                        + " Stop every node. If one was killed, wait a minute.");
            }
            Node quiet = nodes.maybeRunning().orElse(null);
            if (quiet != null && !assumeStopped) {
                throw new CommandException(
                        "A node last used " + store + " at " + quiet.lastSeen().truncatedTo(SECONDS)
                                + ", and may still run: "
                                + quiet.info()
                                        .map(info -> "it is " + Keys.quote(info.application()) + " on "
                                                + Keys.quote(info.host()) + ", which polls every "
                                                + info.checkInterval().toSeconds() + " s")
                                        .orElse("it has idgen 0.2.0, which does not say how often it polls")
                                + ". Its ids would repeat. Stop every node. If you know that it was killed, add --assume-stopped.");
            }
        }
    }

    private long floorOf(KeyState key) {
        long room = key.ceiling().upTo() - key.value();
        if (margin > 0 && margin >= room) {
            throw new CommandException("The margin would leave " + Keys.quote(key.key()) + " no ids: it is at "
                    + key.value() + ", and ends at " + key.ceiling().upTo() + ".");
        }
        return key.value() + margin;
    }

    /** A key that has yet to leap after a restore or a failover leaps in the new store. */
    private Counter continued(KeyState key, @Nullable Counter stored, StoreState target) {
        Counter old = key.highest();
        Counter row = Objects.requireNonNullElse(stored, new Counter(0, 0, old.step(), 0, 0, 0, old.description()))
                .flooredAt(floorOf(key));
        return target.leaps().passOn(row, key.leapsOwed());
    }

    /** idgen's own records that belong to a key, such as a takeover's ceiling, and not to the store. */
    private Map<String, Counter> recordsOfKeys() {
        Map<String, Counter> records = new HashMap<>();
        for (SegmentStore store : oldStores.listed()) {
            Records.forEach(store, Keys.OWN_PREFIX, (name, record) -> {
                if (MOVED_RECORDS.stream().anyMatch(name::startsWith)) {
                    records.merge(name, record, Move::agreed);
                }
            });
        }
        return records;
    }

    private static Counter agreed(Counter one, Counter another) {
        if (!one.description().equals(another.description())) {
            throw new CommandException("The old stripes disagree about a takeover: " + Keys.quote(one.description())
                    + ". Run its last step again first.");
        }
        return BinaryOperator.maxBy(Comparator.comparingLong(Counter::maxId)).apply(one, another);
    }

    /** The new store may have gone on since an earlier move. Each step of a takeover raises {@code above}. */
    private static Counter later(String name, @Nullable Counter stored, Counter moved) {
        if (stored == null) {
            return moved;
        }
        // A store notices a new description only with a new number.
        return progress(name, moved) > progress(name, stored) ? moved.raisedTo(stored.maxId() + 1) : stored;
    }

    private static long progress(String name, Counter record) {
        if (name.startsWith(Keys.CEILING_PREFIX)) {
            return Ceiling.parse(record).above();
        }
        return TakeoverPlan.parse(record).map(plan -> plan.hole().above()).orElse(record.maxId());
    }
}
