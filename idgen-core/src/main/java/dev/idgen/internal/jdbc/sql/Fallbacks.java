package dev.idgen.internal.jdbc.sql;

import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says what idgen does without on a server that refuses SQL of the product that it claims to be. */
public final class Fallbacks {
    private static final Logger LOG = LoggerFactory.getLogger(Fallbacks.class);

    /** It is static because many readers of a table live for one look-up only. */
    private static final Set<List<String>> SAID = ConcurrentHashMap.newKeySet();

    private Fallbacks() {}

    /** Logs each consequence once for a product and version. */
    public static void warnOnce(SqlRunner sql, SQLException refusal, String consequence) throws SQLException {
        DatabaseMetaData database = sql.connection().getMetaData();
        String product = database.getDatabaseProductName() + " " + database.getDatabaseProductVersion();
        if (SAID.add(List.of(product, consequence))) {
            LOG.warn(
                    "The database calls itself {}, but refuses SQL that is written for that product: {}. {}",
                    product,
                    refusal.getMessage(),
                    consequence);
        }
    }
}
