package dev.idgen.cli.status;

import dev.idgen.cli.stored.KeyState;
import dev.idgen.cli.stored.Nodes;
import dev.idgen.cli.stored.StoreState;
import java.util.List;

/** One form of the status. It gets the stores, then each key, and then the end. */
interface Report {
    /** A store that has answered, with its index in the list. */
    record Store(int index, StoreState state, Nodes nodes) {}

    void stores(List<Store> stores, List<String> problems);

    void key(KeyState key);

    void end();
}
