package dev.idgen.internal.rewind;

import dev.idgen.SegmentStore.Server;
import dev.idgen.internal.config.Keys;
import java.util.HexFormat;
import java.util.Optional;

/**
 * How a {@link ServerRecord} names a server and its run.
 *
 * <p>Nodes of earlier releases compare {@code id} and {@code run} with what they compute themselves, and leap if either
 * differs. So a server that has an {@link Server#alias} is recorded under that alias, and its own name goes into
 * {@code fingerprint}. Those nodes never read the fingerprint, and they erase it whenever they write the record, so it
 * cannot outlast the names that it explains.
 *
 * @param id a hash of the server's id
 * @param run a hash of the server's run, if its commits have not always been durable in that run
 * @param fingerprint 32 bits each of the hashes of the server's own id and run; 0 if it has no alias
 */
record ServerNames(String id, String run, long fingerprint) {
    private static final String NO_HASH = "-";

    static final ServerNames NONE = new ServerNames(NO_HASH, NO_HASH, 0);

    /** Ignores the aliases, in which the members of one cluster differ. */
    static boolean areSame(Optional<Server> one, Optional<Server> another) {
        return one.map(ServerNames::withoutAlias).equals(another.map(ServerNames::withoutAlias));
    }

    private static Server withoutAlias(Server server) {
        return new Server(server.id(), server.run(), server.flushDelay());
    }

    private static Server aliasOrSelf(Server server) {
        return server.alias().orElse(server);
    }

    private static long fingerprintOf(Server server) {
        return HexFormat.fromHexDigitsToLong(
                ArrivalRecord.shortName(Keys.hash(server.id())) + ArrivalRecord.shortName(Keys.hash(server.run())));
    }

    /** The {@linkplain ArrivalRecord#shortName short name} of the server, and of its alias only if nothing else is known. */
    String shortName() {
        return ArrivalRecord.shortName(fingerprint == 0 ? id : HexFormat.of().toHexDigits(fingerprint));
    }

    boolean areKnown() {
        return !id.equals(NO_HASH);
    }

    /** The fingerprint decides, since a member keeps its alias when it founds a new cluster from a backup. */
    boolean showMoveTo(Server server) {
        if (fingerprint != 0) {
            return fingerprint >> 32 != fingerprintOf(server) >> 32;
        }
        return differsFromBoth(id, server.id(), aliasOrSelf(server).id());
    }

    /** Whether the server has restarted since a run in which it could lose commits. */
    boolean showRiskyRestartOf(Server server) {
        return fingerprint != fingerprintOf(server)
                && differsFromBoth(run, server.run(), aliasOrSelf(server).run());
    }

    private static boolean differsFromBoth(String hash, String one, String another) {
        return !hash.equals(NO_HASH) && !hash.equals(Keys.hash(one)) && !hash.equals(Keys.hash(another));
    }

    /**
     * The names once {@code server} has the counters. A hash is replaced only along with a new generation, or the nodes
     * on the members of one cluster would each keep writing their own alias.
     */
    ServerNames on(Server server, boolean newGeneration) {
        Server alias = aliasOrSelf(server);
        boolean sameRun = !showMoveTo(server) && !showRiskyRestartOf(server);
        boolean risky = !server.flushDelay().isZero() || (sameRun && !run.equals(NO_HASH));
        String nextRun = newGeneration || run.equals(NO_HASH) ? Keys.hash(alias.run()) : run;
        return new ServerNames(
                newGeneration || !areKnown() ? Keys.hash(alias.id()) : id,
                risky ? nextRun : NO_HASH,
                server.alias().isPresent() ? fingerprintOf(server) : 0);
    }
}
