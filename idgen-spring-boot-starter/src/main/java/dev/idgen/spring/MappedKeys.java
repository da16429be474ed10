package dev.idgen.spring;

import dev.idgen.IdSequence;
import java.util.Optional;
import java.util.Set;

/** What the entities say about keys, for code that must load without Hibernate. */
interface MappedKeys {
    /** In lower case. A star stands for a format's date. */
    Set<String> keys();

    /** The key's sequence within its types' and columns' range; empty if no entity has it or they cannot be read. */
    Optional<IdSequence> fitted(String key);
}
