package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.internal.config.Keys;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What one reading says about the server that has answered, and about those that it has shared the counters with.
 * Servers go by their {@linkplain ArrivalRecord#shortName short names}.
 *
 * @param previous the server that the counters, or at least this process, are coming from
 */
record Arrivals(String here, ArrivalRecord own, Optional<String> previous, Map<String, ArrivalRecord> others) {
    private static final int MOST_OTHERS = 8;

    /** Follows the records in {@code rows} from server to server. The result is whole if rows has all {@link #names}. */
    static Arrivals in(Map<String, Counter> rows, String here, Optional<String> previous) {
        ArrivalRecord own = ArrivalRecord.parse(rows.get(ArrivalRecord.nameFor(here)));
        Deque<String> named = new ArrayDeque<>(own.others());
        previous.ifPresent(named::add);
        DepartureRecord.parse(rows.get(DepartureRecord.nameFor(here))).ifPresent(it -> named.add(it.to()));

        Map<String, ArrivalRecord> others = new HashMap<>();
        while (!named.isEmpty()) {
            String server = named.remove();
            if (!server.equals(here) && !others.containsKey(server)) {
                ArrivalRecord arrival = ArrivalRecord.parse(rows.get(ArrivalRecord.nameFor(server)));
                others.put(server, arrival);
                named.addAll(arrival.others());
            }
        }
        return new Arrivals(here, own, previous, others);
    }

    /** The rows to read. They include the store's record, so that it is from the same moment. */
    Set<String> names() {
        Set<String> names =
                new HashSet<>(List.of(Keys.SERVER, ArrivalRecord.nameFor(here), DepartureRecord.nameFor(here)));
        others.keySet().forEach(server -> names.add(ArrivalRecord.nameFor(server)));
        return names;
    }

    /** The latest generation that a move to another server has started. */
    int generationElsewhere() {
        return others.values().stream()
                .mapToInt(ArrivalRecord::generation)
                .max()
                .orElse(0);
    }

    /** The time of the last move or refusal on another server. */
    long changedElsewhere() {
        return others.values().stream().mapToLong(ArrivalRecord::changed).max().orElse(0);
    }

    /** Whether that is more than the nodes here have heard. No clock is involved, so it holds however late it comes. */
    boolean hasNews() {
        return changedElsewhere() > own.heard();
    }

    /** The other servers whose nodes were waiting when last heard of. */
    List<String> waitingElsewhere(long now) {
        return others.keySet().stream()
                .filter(server ->
                        others.getOrDefault(server, ArrivalRecord.NONE).isWaiting(now))
                .toList();
    }

    /** Whether nodes here are waiting, or must begin to because nodes elsewhere are. */
    boolean isContested(long now) {
        return own.isWaiting(now) || (hasNews() && !waitingElsewhere(now).isEmpty());
    }

    /** The other servers that still matter. The previous one may be about to write its record, however old that is. */
    List<String> recentOthers(long now) {
        Stream<String> recent = others.entrySet().stream()
                .filter(it -> it.getValue().isRecent(now))
                .sorted(Map.Entry.comparingByValue(Comparator.comparingLong(it -> -it.arrived())))
                .map(Map.Entry::getKey);
        return Stream.concat(previous.stream(), recent)
                .distinct()
                .limit(MOST_OTHERS)
                .toList();
    }
}
