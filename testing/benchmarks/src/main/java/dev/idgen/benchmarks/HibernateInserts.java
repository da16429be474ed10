package dev.idgen.benchmarks;

import dev.idgen.benchmarks.HibernateOrders.Assigned;
import dev.idgen.benchmarks.HibernateOrders.Identity;
import dev.idgen.benchmarks.HibernateOrders.Idgen;
import dev.idgen.benchmarks.HibernateOrders.Sequence;
import dev.idgen.benchmarks.HibernateOrders.Table;
import dev.idgen.testing.Engine;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Entity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.AvailableSettings;
import org.hibernate.cfg.Configuration;

/**
 * Hibernate inserts against ids that were assigned beforehand: in batches, and one in each transaction. Commits do not
 * wait for the disk, which would hide the cost of an id.
 */
public final class HibernateInserts {
    private static final int ROWS = 20_000;
    private static final int BATCH_SIZE = 50;
    private static final int WARM_UP_ROUNDS = 10;
    private static final int ROUNDS = 60;

    // Many short rounds, because a round trip's time drifts by more than the difference that is measured.
    private static final int TRANSACTIONS = 100;
    private static final int SHORT_WARM_UP_ROUNDS = 100;
    private static final int SHORT_ROUNDS = 200;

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

    public static void main(String[] args) throws IOException {
        HIBERNATE_LOG.setLevel(Level.SEVERE);
        BarChart chart = new BarChart("Time for batched Hibernate inserts, relative to ids assigned beforehand");
        run("MariaDB", Engine.MARIADB, chart);
        run("PostgreSQL", Engine.POSTGRESQL, chart);
        Files.writeString(Path.of("target", "inserts.svg"), chart.toSvg());
    }

    private static void run(String name, Engine engine, BarChart chart) {
        try (LocalServer server = LocalServer.withLazyCommits(engine);
                TestDatabase database = server.newDatabase();
                SessionFactory factory = factory(database)) {
            Race race = new Race(ROWS + " Hibernate inserts on " + name + ", batch size " + BATCH_SIZE);
            HibernateInserts inserts = new HibernateInserts(database, factory, race);
            inserts.enter("Assigned beforehand", HibernateInserts::assigned);
            inserts.enter("idgen", row -> new Idgen());
            inserts.enter("SEQUENCE", row -> new Sequence());
            inserts.enter("TABLE", row -> new Table());
            inserts.enter("IDENTITY", row -> new Identity());
            chart.group(name, race.run(WARM_UP_ROUNDS, ROUNDS));

            database.execute("truncate table assigned_orders", "truncate table idgen_orders");
            oneInEachTransaction(name, database, factory);
        }
    }

    private static void oneInEachTransaction(String name, TestDatabase database, SessionFactory factory) {
        AtomicLong lastAssigned = new AtomicLong();
        new Race(TRANSACTIONS + " Hibernate transactions with one persist each on " + name)
                .add(
                        "Assigned beforehand",
                        () -> {},
                        () -> persistEach(factory, () -> assigned(lastAssigned.incrementAndGet())))
                .add("idgen", () -> {}, () -> persistEach(factory, Idgen::new))
                .run(SHORT_WARM_UP_ROUNDS, SHORT_ROUNDS);
        long stored = database.queryLong("select count(*) from idgen_orders");
        if (stored != lastAssigned.get()) {
            throw new IllegalStateException("idgen stored " + stored + " of " + lastAssigned + " rows");
        }
    }

    private static void persistEach(SessionFactory factory, Supplier<Object> order) {
        for (int i = 0; i < TRANSACTIONS; i++) {
            factory.inTransaction(session -> session.persist(order.get()));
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
