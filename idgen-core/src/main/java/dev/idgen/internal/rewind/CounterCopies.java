package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.rewind.RewindDetector.Check;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The copies that servers keep of one counter for an hour after a move. If the server that was left is still in use,
 * its changes may arrive late and overwrite the counter. They cannot touch a copy, since each server writes only its
 * own. So the counter is put back from the copies, and no server cuts a segment twice. This is stored data.
 */
public final class CounterCopies {
    private static final Pattern FORMAT =
            Pattern.compile("idgen-copy/1 generation=(\\d{1,7}) floor=(\\d{1,19}) top=(\\d{1,19})");

    private record Copy(int generation, long floor, long top) {
        static Copy parse(@Nullable Counter stored) {
            Matcher text = RecordRow.matcher(stored, FORMAT);
            return text.matches()
                    ? new Copy(
                            Integer.parseInt(text.group(1)),
                            Long.parseLong(text.group(2)),
                            Long.parseLong(text.group(3)))
                    : new Copy(0, 0, 0);
        }

        /** The row's number is the time, by which the {@link Sweeper} finds old copies. */
        Counter replacing(@Nullable Counter stored, long now) {
            String text = "idgen-copy/1 generation=" + generation + " floor=" + floor + " top=" + top;
            return RecordRow.replacing(stored, text, now);
        }
    }

    private final SegmentStore store;
    private final Optional<String> ownName;
    private final int generation;
    private final Optional<Copy> highest;

    public CounterCopies(SegmentStore store, String key, Check check) {
        List<String> names = check.serversWithCopies().stream()
                .map(server -> Keys.COPY_PREFIX + server + ":" + Keys.hash(key))
                .toList();
        this.store = store;
        this.ownName = names.stream().findFirst();
        this.generation = check.record().generation();
        this.highest = names.isEmpty()
                ? Optional.empty()
                : store.read(Set.copyOf(names)).values().stream()
                        .map(Copy::parse)
                        // A later generation's ids belong to the server that started it.
                        .filter(copy -> copy.generation <= generation)
                        .max(Comparator.comparingLong(Copy::top));
    }

    /** {@code counter}, or what the highest copy says if that is more. It takes {@code newToken} if it has none. */
    public Counter putBack(Counter counter, long newToken) {
        return highest.filter(copy -> copy.top > counter.top())
                .map(copy -> CounterToken.inGeneration(
                        counter.flooredAt(copy.floor).raisedTo(copy.top), copy.generation, newToken))
                .orElse(counter);
    }

    /**
     * Copies a change from {@code before} to {@code after}. Returns false if this server's copy was already past {@code
     * before}: another node may then have the ids in between.
     */
    public boolean add(Counter before, Counter after, IfMissing ifMissing, long now) {
        if (ownName.isEmpty()) {
            return true;
        }
        Copy next = new Copy(generation, Math.max(0, after.floor()), after.top());
        Counter replaced = ifMissing.getAndUpdate(
                store, ownName.get(), row -> Copy.parse(row).top < next.top ? next.replacing(row, now) : row);
        return Copy.parse(replaced).top <= before.top();
    }
}
