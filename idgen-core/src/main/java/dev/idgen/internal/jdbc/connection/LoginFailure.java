package dev.idgen.internal.jdbc.connection;

import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;

/** Why a login failed, as far as that decides what to do next. */
public enum LoginFailure {
    /** A wrong or expired password, or a locked account. Servers count these, and lock the account after a few. */
    BAD_CREDENTIALS,
    /** The database is missing or closed to this user, perhaps only while it is being restored. */
    NO_DATABASE,
    TOO_MANY_CONNECTIONS,
    OTHER;

    private static final Set<Integer> MYSQL_BAD_CREDENTIALS = Set.of(1129, 1130, 1820, 1862, 3118, 3955, 4151);
    private static final Set<Integer> SQL_SERVER_BAD_CREDENTIALS = Set.of(18452, 18456, 18470, 18486, 18487, 18488);
    private static final String ORACLE_BAD_CREDENTIALS = "(?s)ORA-(01005|01017|01045|28000|28001).*";
    private static final Set<Integer> MYSQL_NO_DATABASE = Set.of(1044, 1049);
    private static final int SQL_SERVER_NO_DATABASE = 4060;
    private static final Set<Integer> MYSQL_TOO_MANY = Set.of(1040, 1203, 1226);
    private static final String ORACLE_TOO_MANY = "(?s)ORA-(00018|00020|02391).*";

    /** Looks at the causes too, since pools wrap the driver's exception. */
    public static LoginFailure of(SQLException failure) {
        for (Throwable link : failure) {
            LoginFailure kind = link instanceof SQLException e ? ofOne(e) : OTHER;
            if (kind != OTHER) {
                return kind;
            }
        }
        return OTHER;
    }

    private static LoginFailure ofOne(SQLException e) {
        String state = Objects.requireNonNullElse(e.getSQLState(), "");
        String message = Objects.requireNonNullElse(e.getMessage(), "");
        // Oracle's numbers overlap with the others', and its messages start with them.
        int code = message.startsWith("ORA-") ? 0 : e.getErrorCode();
        if (state.equals("53300") || MYSQL_TOO_MANY.contains(code) || message.matches(ORACLE_TOO_MANY)) {
            return TOO_MANY_CONNECTIONS;
        }
        if (state.equals("3D000") || MYSQL_NO_DATABASE.contains(code) || code == SQL_SERVER_NO_DATABASE) {
            return NO_DATABASE;
        }
        boolean refused = state.startsWith("28")
                || MYSQL_BAD_CREDENTIALS.contains(code)
                || SQL_SERVER_BAD_CREDENTIALS.contains(code)
                || message.matches(ORACLE_BAD_CREDENTIALS);
        return refused ? BAD_CREDENTIALS : OTHER;
    }
}
