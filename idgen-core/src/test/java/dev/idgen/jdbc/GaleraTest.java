package dev.idgen.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.Concurrently;
import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.GaleraCluster;
import dev.idgen.testing.TcpSwitch;
import dev.idgen.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@FullTier
class GaleraTest extends JdbcFixture {
    private static GaleraCluster cluster;
    private TestDatabase second;

    @BeforeAll
    static void startCluster() {
        cluster = new GaleraCluster();
    }

    @AfterAll
    static void stopCluster() {
        if (cluster != null) {
            cluster.close();
        }
    }

    @BeforeEach
    void openDatabase() {
        List<TestDatabase> members = cluster.newDatabase();
        database = closing(members.get(0));
        second = closing(members.get(1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc:mariadb:", "jdbc:mysql:"})
    void theMembersAreOneServerAndEachSeesWhatTheOtherHasJustWritten(String driver) {
        TableUser user = TableUser.createIn(database);
        second.execute("set wsrep_sync_wait = 15", "select count(*) from idgen_segment");
        SegmentStore writer = user.storeIn(database);
        SegmentStore reader = user.storeIn(second.withUrl(second.url().replace("jdbc:mariadb:", driver)));
        assertThat(serverOf(reader)).isEqualTo(serverOf(writer));
        database.execute("create table ballast (n integer primary key)");

        for (int round = 1; round <= 10; round++) {
            // The second member is still applying this when it is asked.
            database.execute("insert into ballast select seq + " + round * 3000 + " from seq_1_to_3000");
            writer.getAndUpdate("k", INCREMENT);

            assertThat(round % 2 == 0 ? reader.read(Set.of("k")).get("k") : reader.getAndUpdate("k", found -> found))
                    .isEqualTo(writer.read(Set.of("k")).get("k"));
        }
    }

    @Test
    void behindARoundRobinBalancerNothingRepeatsOrLeaps() {
        TcpSwitch balancer = closing(new TcpSwitch(database));
        balancer.moveTo(database, second);
        // Unpooled, so that each call goes to the next member.
        List<IdAllocator> nodes = Stream.generate(() -> node(
                        JdbcSegmentStore.create(balancer.database().unpooled()),
                        b -> b.checkInterval(Duration.ofMillis(100))))
                .limit(3)
                .toList();

        for (int round = 0; round < 10; round++) {
            String key = "k" + round;
            assertThat(Concurrently.run(3, i -> nodes.get(i).sequence(key).next()))
                    .doesNotHaveDuplicates()
                    .allMatch(id -> id < 100_000);
        }

        assertThat(nodes).allMatch(node -> node.storeStats().get(0).rewinds() == 0);
    }
}
