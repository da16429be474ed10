package dev.idgen.contract;

import java.util.Objects;
import javax.sql.DataSource;

/** The contract on the database that the script {@code run} was given. An ordinary build does not select it. */
class YourDatabase extends DatabaseContract {
    @Override
    DataSource connect() {
        return pool(setting("URL"), setting("USER"), setting("PASSWORD"));
    }

    private static String setting(String name) {
        return Objects.requireNonNull(
                System.getenv("IDGEN_CONTRACT_" + name), "Start this test with testing/database-contract/run");
    }
}
