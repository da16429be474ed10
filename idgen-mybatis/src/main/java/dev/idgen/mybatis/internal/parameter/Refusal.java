package dev.idgen.mybatis.internal.parameter;

import dev.idgen.IdGenException;
import dev.idgen.internal.schema.TableRules;
import org.apache.ibatis.mapping.MappedStatement;

/** An insert that was stopped before any write, because an object and its row could have ended with different ids. */
public final class Refusal extends IdGenException {
    private final String reason;

    public Refusal(MappedStatement statement, String cause, String fix) {
        super("idgen refused " + statement.getId() + ": " + cause + ". " + fix
                + ". To keep idgen away from a table, list it in " + TableRules.EXCLUDE_TABLES.name() + ".");
        this.reason = cause + ". " + fix + ".";
    }

    /** The cause and the fix, without the statement's name. */
    public String reason() {
        return reason;
    }
}
