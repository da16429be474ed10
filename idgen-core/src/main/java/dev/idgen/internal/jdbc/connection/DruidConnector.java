package dev.idgen.internal.jdbc.connection;

import java.lang.reflect.InvocationTargetException;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Has a Druid pool open connections that it does not keep, with its filters, passwords and initial SQL. */
final class DruidConnector implements ConnectionOpener {
    private final DataSource pool;
    private final Class<?> druid;

    DruidConnector(DataSource pool, Class<?> druid) {
        this.pool = pool;
        this.druid = druid;
    }

    @Override
    public Connection open() throws SQLException {
        try {
            druid.getMethod("init").invoke(pool);
            Object opened = druid.getMethod("createPhysicalConnection").invoke(pool);
            return (Connection)
                    opened.getClass().getMethod("getPhysicalConnection").invoke(opened);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new SQLException("This version of Druid cannot open a connection for idgen", e);
        }
    }

    @Override
    public @Nullable String url() {
        try {
            return (String) druid.getMethod("getUrl").invoke(pool);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This version of Druid does not tell its URL", e);
        }
    }
}
