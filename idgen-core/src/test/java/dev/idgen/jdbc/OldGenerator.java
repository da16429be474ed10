package dev.idgen.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import me.ahoo.cosid.jdbc.JdbcIdSegmentDistributor;
import me.ahoo.cosid.jdbc.JdbcIdSegmentInitializer;

/** The generators whose tables idgen shares: each one's table with a row for {@link #KEY}, and its way to reserve. */
enum OldGenerator {
    UID {
        @Override
        void install(DataSource database) throws SQLException {
            execute(
                    database,
                    "create table uid (id bigint unsigned auto_increment primary key,"
                            + " business_id varchar(128) collate utf8mb4_bin not null unique, max_id bigint unsigned,"
                            + " step int unsigned, description varchar(255) not null,"
                            + " create_time datetime not null, update_time datetime not null)",
                    "insert into uid values (1, '" + KEY + "', 500, 20, '', now(), now())");
        }

        @Override
        LongStream reserve(Statement sql) throws SQLException {
            long before = first(sql, "select max_id from uid where business_id = '" + KEY + "' for update")[0];
            sql.execute("update uid set max_id = " + (before + 20) + " where business_id = '" + KEY + "'");
            return LongStream.rangeClosed(before + 1, before + 20);
        }
    },
    LEAF {
        @Override
        void install(DataSource database) throws SQLException {
            execute(
                    database,
                    "create table leaf_alloc (biz_tag varchar(128) primary key, max_id bigint default 1 not null,"
                            + " step int not null, description varchar(256), update_time timestamp default now())",
                    "insert into leaf_alloc (biz_tag, max_id, step) values ('" + KEY + "', 501, 20)");
        }

        @Override
        LongStream reserve(Statement sql) throws SQLException {
            sql.execute("update leaf_alloc set max_id = max_id + step where biz_tag = '" + KEY + "'");
            long after = first(sql, "select max_id from leaf_alloc where biz_tag = '" + KEY + "'")[0];
            return LongStream.range(after - 20, after);
        }
    },
    TINYID {
        @Override
        void install(DataSource database) throws SQLException {
            execute(
                    database,
                    "create table tiny_id_info (id bigint auto_increment primary key,"
                            + " biz_type varchar(63) not null unique, begin_id bigint not null, max_id bigint not null,"
                            + " step int, delta int not null, remainder int not null, create_time datetime not null,"
                            + " update_time datetime not null, version bigint not null)",
                    "insert into tiny_id_info values (1, '" + KEY + "', 0, 500, 40, 2, 1, now(), now(), 7)");
        }

        @Override
        LongStream reserve(Statement sql) throws SQLException {
            long[] row = first(sql, "select max_id, version from tiny_id_info where biz_type = '" + KEY + "'");
            int won = sql.executeUpdate("update tiny_id_info set max_id = " + (row[0] + 40) + ", version = version + 1"
                    + " where biz_type = '" + KEY + "' and max_id = " + row[0] + " and version = " + row[1]);
            return LongStream.rangeClosed(row[0] + 1, row[0] + 40L * won).filter(id -> id % 2 == 1);
        }
    },
    COSID {
        @Override
        void install(DataSource database) throws SQLException {
            JdbcIdSegmentInitializer initializer = new JdbcIdSegmentInitializer(database);
            initializer.initCosIdTable();
            initializer.initIdSegment(KEY, 500);
        }

        @Override
        long[] reserve(DataSource database) {
            long after = new JdbcIdSegmentDistributor("Shop", "Order", 20, database).nextMaxId(20);
            return LongStream.rangeClosed(after - 19, after).toArray();
        }
    };

    /** The row stands at 500 and has a step of 20 ids, where the layout has one. */
    static final String KEY = "Shop.Order";

    abstract void install(DataSource database) throws SQLException;

    TableLayout layout() {
        return TableLayout.valueOf(name());
    }

    long[] reserve(DataSource database) throws SQLException {
        try (Connection connection = database.getConnection();
                Statement sql = connection.createStatement()) {
            connection.setAutoCommit(false);
            long[] ids = reserve(sql).toArray();
            connection.commit();
            return ids;
        }
    }

    LongStream reserve(Statement sql) throws SQLException {
        throw new UnsupportedOperationException(this + " reserves through its own jar");
    }

    private static void execute(DataSource database, String... statements) throws SQLException {
        try (Connection connection = database.getConnection();
                Statement sql = connection.createStatement()) {
            for (String statement : statements) {
                sql.execute(statement);
            }
        }
    }

    private static long[] first(Statement sql, String query) throws SQLException {
        try (ResultSet row = sql.executeQuery(query)) {
            row.next();
            return new long[] {row.getLong(1), row.getLong(row.getMetaData().getColumnCount())};
        }
    }
}
