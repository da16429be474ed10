package dev.idgen.internal.access;

import dev.idgen.FormattedSequence;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** As {@link SequenceInternals}, for the counter of a whole value such as {@code INV-20261231-000042}. */
public abstract class FormatInternals {
    private static final VarHandle INTERNALS = internalsHandle();

    public static FormatInternals of(FormattedSequence sequence) {
        return (FormatInternals) INTERNALS.get(sequence);
    }

    /** See {@link SequenceInternals#exclude}. */
    public abstract void exclude(String value);

    /** See {@link SequenceInternals#reportCollision}. */
    public abstract void reportCollision(String highestTaken);

    private static VarHandle internalsHandle() {
        try {
            return MethodHandles.privateLookupIn(FormattedSequence.class, MethodHandles.lookup())
                    .findVarHandle(FormattedSequence.class, "internals", FormatInternals.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
