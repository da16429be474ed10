package dev.idgen.internal.rewind;

import java.util.List;

/**
 * The two names under which a key's record can be stored. Two masters that insert the same row stop replicating, and
 * then cannot notice each other. They are a generation apart, so even and odd generations insert under different names.
 */
public record RecordNames(String even, String odd) {
    public static RecordNames of(String name) {
        return new RecordNames(name, name + ":odd");
    }

    public List<String> both() {
        return List.of(even, odd);
    }

    /** The name of the row that exists, or else the one to insert. */
    public String inUse(StoreReading found, int generation) {
        boolean isOdd = found.get(even) == null && (found.get(odd) != null || generation % 2 != 0);
        return isOdd ? odd : even;
    }
}
