package dev.idgen.testing;

import java.util.EnumMap;
import java.util.Map;

/** One server per engine for the whole JVM. Local ones stop when it exits, and Testcontainers removes its own. */
final class SharedServers {
    private static final Map<Engine, DatabaseServer> RUNNING = new EnumMap<>(Engine.class);

    private SharedServers() {}

    static synchronized DatabaseServer get(Engine engine) {
        return RUNNING.computeIfAbsent(engine, SharedServers::start);
    }

    private static DatabaseServer start(Engine engine) {
        return Containers.canRun(engine)
                ? Containers.start(engine)
                : LocalServer.shared(engine).databases();
    }
}
