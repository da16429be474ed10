package dev.idgen.mybatis;

import dev.idgen.mybatis.IdSource.Draw;
import java.sql.Connection;

/**
 * One physical table whose ids come from idgen.
 *
 * @param listed whether no insert may leave this table's key to the database
 * @param selfGenerating whether the database could generate the key too
 */
record Table(
        SqlName name, IdColumn column, boolean listed, boolean selfGenerating, IdSource source, ReadBack readBack) {

    Draw fill(Ids ids, Connection connection) {
        return source.fill(ids, connection);
    }

    boolean sharesKeyWith(Draw draw) {
        String key = draw.source().key();
        // A format's letter case shows in its values.
        return source instanceof PlainIds
                ? source.key().equalsIgnoreCase(key)
                : source.key().equals(key);
    }

    /** Whether ids that were drawn for another table are also above this one's rows. */
    boolean accepts(Draw draw) {
        return sharesKeyWith(draw) && source.accepts(draw);
    }

    @Override
    public String toString() {
        return name.toString();
    }
}
