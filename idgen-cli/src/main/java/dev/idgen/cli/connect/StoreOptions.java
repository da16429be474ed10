package dev.idgen.cli.connect;

import dev.idgen.cli.terminal.CommandException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The mixin that names the stores of the counters. */
public final class StoreOptions {
    private @Nullable List<Address> addresses;

    @Option(
            names = "--store",
            paramLabel = "URL",
            description = "A JDBC URL or Redis URI of the counters. Repeat it for each stripe.")
    List<String> urls = new ArrayList<>();

    @Option(names = "--stores", paramLabel = "FILE", description = "A file with one store on each line.")
    @Nullable
    String file;

    @Mixin
    ConnectOptions connect;

    /** Does not connect yet. The caller closes the result. */
    public Stores open() {
        return connect.stores(addresses());
    }

    /** Other stores with the same login options, named by a pair of options like this mixin's own. */
    public Stores openOthers(String urlOption, List<String> otherUrls, String fileOption, @Nullable String otherFile) {
        return connect.stores(ConnectOptions.addresses(urlOption, otherUrls, fileOption, otherFile));
    }

    /** The application's database: the one at {@code url}, or else the one that holds the counters. */
    Database database(@Nullable String url) {
        if (url == null) {
            if (addresses().size() > 1 || !addresses().get(0).isJdbc()) {
                throw new CommandException("Name the application's database with --database URL.");
            }
            return connect.database(addresses().get(0));
        }
        Address address = Address.ofOption("--database", url);
        if (!address.isJdbc()) {
            throw address.refusal("The URL must start with jdbc:.");
        }
        return connect.database(address);
    }

    /** Read once, since the file may be a pipe. */
    private List<Address> addresses() {
        if (addresses == null) {
            addresses = ConnectOptions.addresses("--store", urls, "--stores", file);
        }
        return addresses;
    }
}
