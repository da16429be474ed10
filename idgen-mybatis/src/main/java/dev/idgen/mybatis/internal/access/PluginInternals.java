package dev.idgen.mybatis.internal.access;

import dev.idgen.mybatis.SegmentIdInterceptor;
import dev.idgen.mybatis.internal.config.Allocators;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.LongAdder;

/** A plugin's state, as far as the starter reads it. The plugin keeps this in a private field. */
public final class PluginInternals {
    private static final VarHandle INTERNALS = internalsHandle();

    private final Allocators allocators;
    private final LongAdder refusals;

    public PluginInternals(Allocators allocators, LongAdder refusals) {
        this.allocators = allocators;
        this.refusals = refusals;
    }

    public static PluginInternals of(SegmentIdInterceptor plugin) {
        return (PluginInternals) INTERNALS.get(plugin);
    }

    /**
     * Whether the plugin has started a key of the allocator that it was given above the rows of the key's tables. Whoever
     * else does that, as the starter does, can then spare a read that might wait for the caller's own locks.
     */
    public boolean hasRead(String key) {
        return allocators.hasRead(key);
    }

    /** How many calls the plugin has refused so far. */
    public long refusals() {
        return refusals.sum();
    }

    private static VarHandle internalsHandle() {
        try {
            return MethodHandles.privateLookupIn(SegmentIdInterceptor.class, MethodHandles.lookup())
                    .findVarHandle(SegmentIdInterceptor.class, "internals", PluginInternals.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
