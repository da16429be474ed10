package dev.idgen.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Two MariaDB servers in one Galera cluster, from local binaries. */
public final class GaleraCluster implements AutoCloseable {
    private static final String READY = "select count(*) from information_schema.global_status"
            + " where variable_name = 'WSREP_READY' and variable_value = 'ON'";

    private final List<ServerProcess> processes = new ArrayList<>();
    private final DatabaseServer first;
    private final DatabaseServer second;

    /** Never runs as root, since rsync would then give up its right to the joining member's files. */
    private record Member(ServerProgram mariadb) implements ServerProgram {
        @Override
        public void initialize(Path directory) {
            mariadb.initialize(directory);
            Machine.unchecked(() -> {
                        try (Stream<Path> files = Files.walk(directory)) {
                            return files.toList();
                        }
                    })
                    .forEach(Machine::giveToUnprivileged);
        }

        @Override
        public List<String> command(Path directory, int port) {
            List<String> command = mariadb.command(directory, port);
            return Machine.unprivileged(
                    Path.of(command.get(0)), command.stream().skip(1).toArray(String[]::new));
        }
    }

    public GaleraCluster() {
        Tier.requireFull("Galera");
        Path provider = Stream.of("/usr/lib/galera", "/usr/lib64/galera-4", "/usr/lib64/galera")
                .map(directory -> Path.of(directory, "libgalera_smm.so"))
                .filter(library ->
                        Files.exists(library) && Machine.find("rsync").isPresent())
                .findFirst()
                .orElseThrow(() -> Unavailable.because("Galera", "install galera-4 and rsync"));
        String address = freeAddress();
        first = start(provider, address, "");
        second = start(provider, freeAddress(), address);
    }

    private DatabaseServer start(Path provider, String address, String join) {
        ServerProcess process = new ServerProcess(new Member(MySqlFamily.findMariaDb(List.of(
                "--wsrep-on=ON",
                "--wsrep-provider=" + provider,
                "--wsrep-cluster-address=gcomm://" + join,
                "--wsrep-node-address=" + address,
                "--wsrep-provider-options=gcache.size=16M;gmcast.listen_addr=tcp://" + address + ";ist.recv_addr="
                        + freeAddress(),
                "--wsrep-sst-receive-address=" + freeAddress(),
                "--binlog-format=ROW",
                "--innodb-autoinc-lock-mode=2",
                "--debug-no-sync"))));
        processes.add(process);
        DatabaseServer member = new DatabaseServer(
                Engine.MARIADB, Machine.LOOPBACK + ":" + process.port(), LocalServer.USER, LocalServer.PASSWORD, false);
        // A member accepts connections before it has joined.
        process.start(
                () -> member.acceptsConnections() && member.existing("mysql").queryLong(READY) == 1);
        return member;
    }

    private static String freeAddress() {
        return Machine.LOOPBACK + ":" + Machine.freePort();
    }

    /** Creates an empty database, and returns it as each member serves it. */
    public List<TestDatabase> newDatabase() {
        TestDatabase database = first.newDatabase();
        second.existing("mysql").execute("set wsrep_sync_wait = 15", "select count(*) from db");
        return List.of(database, second.existing(database.name()));
    }

    @Override
    public void close() {
        processes.forEach(ServerProcess::close);
    }
}
