package dev.idgen.internal.rewind;

import dev.idgen.SegmentStore.Server;
import dev.idgen.internal.config.Keys;
import java.util.Optional;

/** Compares servers that may have an {@link Server#alias}. */
final class ServerNames {
    private ServerNames() {}

    /**
     * {@code server} under the id and the run that a record already has for it, given as hashes. Such a record then
     * stays as it is, so the older node that wrote it still recognises it.
     */
    static Server asRecorded(Server server, String recordedId, String recordedRun) {
        Optional<Server> alias = server.alias();
        return new Server(
                alias.map(Server::id)
                        .filter(id -> Keys.hash(id).equals(recordedId))
                        .orElse(server.id()),
                alias.map(Server::run)
                        .filter(run -> Keys.hash(run).equals(recordedRun))
                        .orElse(server.run()),
                server.flushDelay());
    }

    /** Ignores the aliases, in which the members of one cluster differ. */
    static boolean areSame(Optional<Server> one, Optional<Server> another) {
        return one.map(ServerNames::withoutAlias).equals(another.map(ServerNames::withoutAlias));
    }

    private static Server withoutAlias(Server server) {
        return new Server(server.id(), server.run(), server.flushDelay());
    }
}
