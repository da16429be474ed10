package dev.idgen.spring.internal.table;

import dev.idgen.mybatis.Inspection;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongSupplier;
import javax.sql.DataSource;

/** The application's MyBatis factories and plugins, for code that must load without MyBatis. */
public final class Mappers {
    private final List<MapperFactory> factories = new CopyOnWriteArrayList<>();
    private final List<LongSupplier> refusals = new CopyOnWriteArrayList<>();

    /** Asks a factory's plugin what it will do with the factory's statements. */
    public interface PluginQuery {
        Inspection inspect(Connection connection) throws SQLException;
    }

    record MapperFactory(DataSource database, PluginQuery inspector) {}

    public void addFactory(DataSource database, PluginQuery inspector) {
        factories.add(new MapperFactory(database, inspector));
    }

    public void addPlugin(LongSupplier refusedCalls) {
        refusals.add(refusedCalls);
    }

    List<MapperFactory> factories() {
        return factories;
    }

    /** How many calls the plugins have refused so far. */
    public long refusals() {
        return refusals.stream().mapToLong(LongSupplier::getAsLong).sum();
    }
}
