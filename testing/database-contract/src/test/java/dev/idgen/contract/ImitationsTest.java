package dev.idgen.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.contract.Rows.Order;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.ibatis.session.SqlSession;
import org.hibernate.cfg.Configuration;
import org.hibernate.dialect.H2Dialect;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** The contract on imitations of databases that cannot be run here. */
class ImitationsTest {
    /** An unknown product whose errors tell nothing, as Dameng's "no such table". Nor do its queries show an identity. */
    @Nested
    class WithoutStandardErrors extends UnknownDatabaseContract {
        @Override
        DataSource connect() {
            return new Imitation() {
                @Override
                Object result(String method, Object real) {
                    return switch (method) {
                        case "getDatabaseProductName" -> "Unheard-of";
                        case "isAutoIncrement" -> false;
                        default -> real;
                    };
                }

                @Override
                SQLException error(SQLException real) {
                    return new SQLException("Error " + real.getErrorCode(), "22000", -1);
                }
            }.on(closingAtTheEnd(Engine.H2.newDatabase()).pool(8));
        }

        @Override
        void configure(Configuration hibernate) {
            hibernate.setProperty("hibernate.dialect", H2Dialect.class);
        }
    }

    /** A fork that calls itself PostgreSQL and lacks its newer functions and views, as openGauss. */
    @FullTier
    @Nested
    class OldPostgreSqlFork extends UnknownDatabaseContract {
        @Override
        DataSource connect() {
            return new Imitation() {
                @Override
                String sql(String written) {
                    return written.replaceAll("to_regclass|pg_control_system|pg_walfile_name|pg_sequences", "no_$0");
                }
            }.on(closingAtTheEnd(Engine.POSTGRESQL.newDatabase()).pool(8));
        }
    }

    /** A server that reports no update counts, as SQL Server with NOCOUNT ON. */
    @Nested
    class WithoutUpdateCounts extends DatabaseContract {
        @Override
        DataSource connect() {
            return pool("jdbc:h2:mem:no_counts;MODE=MSSQLServer", "sa", "");
        }

        /** Hibernate itself needs the counts, so only the counters go without. */
        @Override
        DataSource connectForCounters() {
            return new Imitation() {
                @Override
                Object result(String method, Object real) {
                    return method.equals("executeUpdate") ? -1 : real;
                }
            }.on(closingAtTheEnd(Engine.H2.newDatabase()).pool(8));
        }
    }

    /** A server that takes at most 2,100 parameters in a statement, as SQL Server. */
    @Nested
    class WithFewParameters extends ContractFixture {
        @Override
        DataSource connect() {
            return new Imitation() {
                @Override
                Object result(String method, Object real) {
                    return method.equals("getDatabaseProductName") ? "Unheard-of" : real;
                }

                @Override
                String sql(String written) {
                    return written.chars().filter(c -> c == '?').count() > 2100 ? "too many parameters" : written;
                }
            }.on(closingAtTheEnd(Engine.H2.newDatabase()).pool(8));
        }

        @Test
        void anInsertThatFitsWithoutItsIdsStillFits() throws SQLException {
            createTable("orders", "bigint", List.of());
            List<Order> orders = Stream.generate(Order::new).limit(2000).toList();

            try (SqlSession session = myBatis(node(1000)).openSession()) {
                session.getMapper(Rows.Mapper.class).insertOrders(orders);
                session.commit();
            }

            assertThat(idsIn("orders"))
                    .isEqualTo(orders.stream().map(order -> order.id).toList());
        }
    }
}
