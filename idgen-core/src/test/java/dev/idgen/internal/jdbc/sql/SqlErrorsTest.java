package dev.idgen.internal.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The errors of servers that the build cannot run, as their drivers report them. */
class SqlErrorsTest {
    @ParameterizedTest
    @CsvSource({
        "unrecognized configuration parameter, 42704, 0, refused",
        "Arithmetic overflow, S0002, 8115, other",
        "Invalid column name, S0001, 207, refused",
        "Cannot insert the value NULL, 23000, 515, refused",
        "Violation of PRIMARY KEY constraint, 23000, 2627, other",
        "Snapshot isolation transaction aborted, S0002, 3960, other",
        "ORA-01400: cannot insert NULL, 23000, 1400, refused",
        "ORA-00001: unique constraint violated, 23000, 1, other",
        "ORA-08177: cannot serialize access, 72000, 8177, other",
        "Plugin instructed the server to rollback, 40000, 3101, rolled back"
    })
    void anErrorGetsTheRightDiagnosis(String message, String state, int code, String diagnosis) {
        assertThat(diagnose(new SQLException(message, state, code))).isEqualTo(diagnosis);
    }

    private static String diagnose(SQLException e) {
        if (SqlErrors.isRolledBack(e)) {
            return "rolled back";
        }
        return SqlErrors.isRefusedStatement(e) ? "refused" : "other";
    }
}
