package dev.idgen.internal.rewind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.SegmentStore.Server;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Servers with an alias, as today's nodes and earlier ones record them. ServerVariantsTest has real nodes of both. */
class ServerNamesTest {
    private static final Duration LAZY = Duration.ofSeconds(2);

    /** In each, the alias changes with a variant although nothing is lost. A loss changes the server's own name. */
    enum Product {
        CLUSTER,
        CLUSTER_WITH_LAZY_MEMBERS,
        WAKES_UP;

        Server at(int losses, int variant) {
            String alias = losses + "." + variant;
            return switch (this) {
                case CLUSTER -> member("cluster" + losses, new Server(alias, "run", Duration.ZERO));
                case CLUSTER_WITH_LAZY_MEMBERS -> member("cluster" + losses, new Server(alias, alias, LAZY));
                case WAKES_UP -> new Server("db", "branch" + losses, LAZY, Optional.of(new Server("db", alias, LAZY)));
            };
        }
    }

    private static Server member(String cluster, Server alias) {
        return new Server(cluster, "", Duration.ZERO, Optional.of(alias));
    }

    private static ServerRecord afterNode(ServerRecord record, Server server) {
        return record.on(Optional.of(server), 0, 1);
    }

    /** Such a node knows only the alias, and erases the fingerprint if it writes. It does so at least once a minute. */
    private static ServerRecord afterEarlierNode(ServerRecord record, Server server, boolean renews) {
        ServerNames names = new ServerNames(record.names().id(), record.names().run(), 0);
        var read = new ServerRecord(record.generation(), record.losses(), record.written(), record.alive(), names);
        ServerRecord next = afterNode(read, server.alias().orElseThrow());
        return next.equals(read) && !renews ? record : next;
    }

    /** The server that each of 30 nodes finds in turn. */
    private static List<Server> history(Product product, Random random) {
        List<Server> servers = new ArrayList<>();
        int losses = 0;
        int variant = 0;
        for (int turn = 0; turn < 30; turn++) {
            losses += random.nextInt(10) == 0 ? 1 : 0;
            variant += random.nextInt(4) == 0 ? 1 : 0;
            servers.add(product.at(losses, product == Product.WAKES_UP ? variant : variant % 3));
        }
        return servers;
    }

    @ParameterizedTest
    @EnumSource
    void aMixedFleetLeapsAtEachLossAndNoMoreOftenThanEarlierNodesAlone(Product product) {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            List<Server> servers = history(product, random);
            ServerRecord earlier = afterEarlierNode(ServerRecord.BLANK, servers.get(0), true);
            ServerRecord today = afterNode(ServerRecord.BLANK, servers.get(0));
            ServerRecord mixed = random.nextBoolean() ? earlier : today;
            int losses = 0;
            for (int turn = 1; turn < servers.size(); turn++) {
                Server server = servers.get(turn);
                boolean lost = !ServerNames.areSame(Optional.of(server), Optional.of(servers.get(turn - 1)));
                losses += lost ? 1 : 0;
                int least = mixed.generation() + (lost ? 1 : 0);

                earlier = afterEarlierNode(earlier, server, true);
                today = afterNode(today, server);
                mixed = random.nextBoolean()
                        ? afterNode(mixed, server)
                        : afterEarlierNode(mixed, server, random.nextBoolean());

                assertThat(mixed.generation()).as("seed " + seed).isBetween(least, earlier.generation());
                assertThat(today.generation()).as("seed " + seed).isEqualTo(losses);
            }
        }
    }

    @Test
    void theMembersOfAClusterLeaveItsRecordAloneAndShareOneShortName() {
        IntFunction<Server> member = number -> Product.CLUSTER.at(0, number);
        ServerRecord record = afterNode(ServerRecord.BLANK, member.apply(0));

        assertThat(afterNode(record, member.apply(1))).isEqualTo(record);
        assertThat(afterNode(ServerRecord.BLANK, member.apply(1)).server()).isEqualTo(record.server());
    }

    @Test
    void aMemberThatFoundsANewClusterIsAnotherServer() {
        Server alias = new Server("member", "run", Duration.ZERO);
        ServerRecord record = afterNode(ServerRecord.BLANK, member("first", alias));

        assertThat(afterNode(record, member("second", alias)).generation()).isEqualTo(1);
    }
}
