package dev.idgen.cli.connect;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The mixin of a command that needs the application's tables as well as the counters. */
public final class DatabaseOptions {
    @Mixin
    StoreOptions stores;

    @Option(
            names = "--database",
            paramLabel = "URL",
            description = "The JDBC URL of the application's tables. Default: the store, if there is just one.")
    @Nullable
    String url;

    /** Does not connect yet. The caller closes the result. */
    public Stores openStores() {
        return stores.open();
    }

    public Database database() {
        return stores.database(url);
    }
}
