package dev.idgen.mybatis.internal.sql;

import java.util.ArrayList;
import java.util.List;

/** Copies a SQL text with some changes, which must be made in the order of the text. */
public final class SqlEditor {
    /** A builder that grows by doubling would hold a text of many megabytes three times over. */
    private static final int PIECE = 1 << 16;

    private final String sql;
    private final List<String> pieces = new ArrayList<>();
    private final StringBuilder piece = new StringBuilder();
    private int copied;

    public SqlEditor(String sql) {
        this.sql = sql;
    }

    void insert(int position, String text) {
        replace(position, position, text);
    }

    void replace(int from, int to, String text) {
        if (piece.length() > PIECE) {
            pieces.add(piece.toString());
            piece.setLength(0);
        }
        piece.append(sql, copied, from).append(text);
        copied = to;
    }

    public String finish() {
        if (copied == 0) {
            return sql;
        }
        pieces.add(piece.append(sql, copied, sql.length()).toString());
        return String.join("", pieces);
    }
}
