package dev.idgen.benchmarks;

import dev.idgen.benchmarks.HibernateOrders.Assigned;
import dev.idgen.benchmarks.HibernateOrders.Identity;
import dev.idgen.benchmarks.HibernateOrders.Idgen;
import dev.idgen.benchmarks.HibernateOrders.Sequence;
import dev.idgen.benchmarks.HibernateOrders.Table;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Entity;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.AvailableSettings;
import org.hibernate.cfg.Configuration;

/** Batched Hibernate inserts with each source of ids, against ids that were assigned beforehand. */
public final class HibernateInserts {
    private static final int ROWS = 20_000;
    private static final int BATCH_SIZE = 50;
    private static final int WARM_UP_ROUNDS = 5;
    private static final int ROUNDS = 20;

    // Held here because a logger that nobody holds forgets its level.
    private static final Logger HIBERNATE_LOG = Logger.getLogger("org.hibernate");

    private final TestDatabase database;
    private final SessionFactory factory;
    private final Race race;

    private HibernateInserts(TestDatabase database, SessionFactory factory, Race race) {
        this.database = database;
        this.factory = factory;
        this.race = race;
    }

    public static void main(String[] args) {
        HIBERNATE_LOG.setLevel(Level.SEVERE);
        run("MariaDB", LocalServer::mariadb);
        run("PostgreSQL", LocalServer::postgresql);
    }

    private static void run(String name, Supplier<LocalServer> start) {
        try (LocalServer server = start.get();
                TestDatabase database = server.newDatabase();
                SessionFactory factory = factory(database)) {
            Race race = new Race(ROWS + " Hibernate inserts on " + name + ", batch size " + BATCH_SIZE);
            HibernateInserts inserts = new HibernateInserts(database, factory, race);
            inserts.enter("Assigned beforehand", HibernateInserts::assigned);
            inserts.enter("idgen", row -> new Idgen());
            inserts.enter("SEQUENCE", row -> new Sequence());
            inserts.enter("TABLE", row -> new Table());
            inserts.enter("IDENTITY", row -> new Identity());
            race.run(WARM_UP_ROUNDS, ROUNDS);
        }
    }

    private static SessionFactory factory(TestDatabase database) {
        Configuration configuration = new Configuration()
                .setProperty(AvailableSettings.HBM2DDL_AUTO, "create-only")
                .setProperty(AvailableSettings.STATEMENT_BATCH_SIZE, BATCH_SIZE);
        configuration.getProperties().put(AvailableSettings.JAKARTA_NON_JTA_DATASOURCE, database.pool(4));
        List.of(Assigned.class, Idgen.class, Sequence.class, Table.class, Identity.class)
                .forEach(configuration::addAnnotatedClass);
        return configuration.buildSessionFactory();
    }

    private static Assigned assigned(long row) {
        Assigned order = new Assigned();
        order.id = row;
        return order;
    }

    private void enter(String name, LongFunction<Object> order) {
        String table = order.apply(0).getClass().getAnnotation(Entity.class).name();
        List<Object> orders = new ArrayList<>();
        Runnable preparation = () -> {
            long stored = database.queryLong("select count(*) from " + table);
            if (stored != orders.size()) {
                throw new IllegalStateException(name + " stored " + stored + " of " + orders.size() + " rows");
            }
            database.execute("truncate table " + table);
            orders.clear();
            for (long row = 1; row <= ROWS; row++) {
                orders.add(order.apply(row));
            }
        };
        race.add(name, preparation, () -> insert(orders));
    }

    private void insert(List<Object> orders) {
        factory.inTransaction(session -> {
            for (int i = 0; i < orders.size(); i += BATCH_SIZE) {
                orders.subList(i, i + BATCH_SIZE).forEach(session::persist);
                session.flush();
                session.clear();
            }
        });
    }
}
