package dev.idgen.mybatis;

import dev.idgen.IdGenException;
import org.apache.ibatis.mapping.MappedStatement;

/** An insert that was stopped before any write, because an object and its row could have ended with different ids. */
final class Refusal extends IdGenException {
    Refusal(MappedStatement statement, String cause, String fix) {
        super("idgen refused " + statement.getId() + ": " + cause + ". " + fix
                + ". To keep idgen away from a table, list it in " + Rules.EXCLUDE_TABLES.name() + ".");
    }
}
