package dev.idgen.internal.buffer;

import dev.idgen.IdGenException;
import dev.idgen.IdSequence;
import dev.idgen.internal.config.CoreSettings;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An allocator's sequences, one for each key. A released sequence is held weakly: its memory can be freed, but while
 * somebody still has it, it gets floors and is suspended like any other.
 */
public final class KeyRegistry {
    private final Map<String, IdSequence> inUse = new ConcurrentHashMap<>();
    private final Map<String, WeakReference<IdSequence>> released = new ConcurrentHashMap<>();

    public IdSequence computeIfAbsent(String key, Function<String, IdSequence> create) {
        return inUse.computeIfAbsent(key, absent -> {
            if (inUse.size() >= CoreSettings.MOST_KEYS) {
                throw new IdGenException("Cannot add the key \"" + key + "\": an allocator holds at most "
                        + CoreSettings.MOST_KEYS + " keys. Look for keys that are built from row data.");
            }
            return Objects.requireNonNullElseGet(findReleased(key), () -> create.apply(key));
        });
    }

    /** Returns false if the sequence has been released already. */
    public boolean release(IdSequence sequence) {
        if (!sequence.equals(inUse.get(sequence.key()))) {
            return false;
        }
        released.put(sequence.key(), new WeakReference<>(sequence));
        return inUse.remove(sequence.key(), sequence);
    }

    public Optional<IdSequence> find(String key) {
        return Optional.ofNullable(inUse.get(key)).or(() -> Optional.ofNullable(findReleased(key)));
    }

    /** A live view, without the released sequences. */
    public Map<String, IdSequence> inUse() {
        return Collections.unmodifiableMap(inUse);
    }

    /** Every sequence that a caller may have. One can come twice. */
    public Stream<IdSequence> all() {
        released.values().removeIf(reference -> reference.get() == null);
        return Stream.concat(
                inUse.values().stream(),
                released.values().stream().flatMap(reference -> Stream.ofNullable(reference.get())));
    }

    private @Nullable IdSequence findReleased(String key) {
        WeakReference<IdSequence> reference = released.get(key);
        return reference == null ? null : reference.get();
    }
}
