package dev.idgen.cli.connect;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * A URL for MySQL's own driver, whose licence keeps it out of the jar, as MariaDB's driver needs it. The two differ in
 * their TLS options and defaults, so those are translated.
 */
final class MySqlUrl {
    static final String SCHEME = "jdbc:mysql:";

    private final Map<String, String> tlsOptions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final String withoutTlsOptions;

    MySqlUrl(String url) {
        String[] parts = url.substring(SCHEME.length()).split("\\?", 2);
        StringJoiner kept = new StringJoiner("&", "jdbc:mariadb:" + parts[0] + "?", "");
        for (String parameter : parts.length == 1 ? new String[0] : parts[1].split("&", -1)) {
            String[] pair = parameter.split("=", 2);
            if (pair.length == 2 && pair[0].matches("(?i)sslMode|useSSL|requireSSL|verifyServerCertificate")) {
                tlsOptions.put(pair[0], pair[1].toUpperCase(Locale.ROOT));
            } else {
                kept.add(parameter);
            }
        }
        withoutTlsOptions = kept.toString();
    }

    String forMariaDb() {
        return withoutTlsOptions;
    }

    Connection connect(Driver mariaDb, Properties login) throws SQLException {
        String mode = sslMode();
        if (!mode.equals("PREFERRED")) {
            return connect(mariaDb, login, mode);
        }
        try {
            return connect(mariaDb, login, "REQUIRED");
        } catch (SQLException e) {
            if (!String.valueOf(e.getMessage()).contains("ssl not enabled in the server")) {
                throw e;
            }
            return connect(mariaDb, login, "DISABLED");
        }
    }

    private Connection connect(Driver mariaDb, Properties login, String sslMode) throws SQLException {
        Properties properties = (Properties) login.clone();
        properties.setProperty("sslMode", sslMode);
        // Without TLS, MySQL 8 takes a password only if it is encrypted with the server's key.
        properties.setProperty("allowPublicKeyRetrieval", "true");
        return mariaDb.connect(withoutTlsOptions, properties);
    }

    /** MariaDB's driver knows each of MySQL's modes but PREFERRED. */
    private String sslMode() {
        if (tlsOptions.containsKey("sslMode")) {
            return tlsOptions.get("sslMode");
        }
        if (is("useSSL", "FALSE|NO")) {
            return "DISABLED";
        }
        if (is("verifyServerCertificate", "TRUE|YES")) {
            return "VERIFY_CA";
        }
        return is("requireSSL", "TRUE|YES") ? "REQUIRED" : "PREFERRED";
    }

    private boolean is(String option, String values) {
        return tlsOptions.getOrDefault(option, "").matches(values);
    }
}
