package dev.idgen.mybatis.internal.table;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A cache that is read without a lock. Entries go into the current generation. When that is full it replaces the
 * previous one, so an entry is dropped unless it is used once in each generation.
 */
public final class BoundedCache<K, V> {
    private final long generationWeight;
    private final ToIntFunction<V> weigher;
    private volatile Map<K, V> current = new ConcurrentHashMap<>();
    private volatile Map<K, V> previous = Map.of();
    private long weight; // Guarded by this.

    /** Holds about twice {@code generationWeight} at most. */
    public BoundedCache(long generationWeight, ToIntFunction<V> weigher) {
        this.generationWeight = generationWeight;
        this.weigher = weigher;
    }

    public @Nullable V get(K key) {
        V value = current.get(key);
        V old = value == null ? previous.get(key) : null;
        return old == null ? value : add(key, old);
    }

    /** Returns the value that the key then has, which is another thread's if that came first. */
    public synchronized V add(K key, V value) {
        V known = current.get(key);
        put(key, known == null ? value : known);
        return known == null ? value : known;
    }

    public synchronized void put(K key, V value) {
        int added = weigher.applyAsInt(value);
        if (added > generationWeight) {
            return;
        }
        if (weight + added > generationWeight) {
            previous = current;
            current = new ConcurrentHashMap<>();
            weight = 0;
        }
        weight += current.put(key, value) == null ? added : 0;
    }
}
