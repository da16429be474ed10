package dev.idgen.spring.internal.table;

import dev.idgen.IdFormat;
import dev.idgen.IdSequence;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What the entities say about keys, for code that must load without Hibernate. */
public interface MappedTables {
    /** Each table's name and its key. Two factories may disagree. */
    Stream<Map.Entry<String, String>> keysOfTables();

    /** Likewise for the tables whose ids are business numbers. */
    Stream<Map.Entry<String, IdFormat>> formatsOfTables();

    /** A star stands for a format's date. */
    Set<String> keys();

    /** The key's sequence within its types' and columns' range; empty if no entity has it or they cannot be read. */
    Optional<IdSequence> fitted(String key);
}
