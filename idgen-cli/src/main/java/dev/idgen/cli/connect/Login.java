package dev.idgen.cli.connect;

import org.jspecify.annotations.Nullable;

/** What is added to a URL to log in. A part is null if the URL has it or nobody gave it. */
record Login(@Nullable String user, @Nullable String password) {
    @Override
    public String toString() {
        return "login of " + user;
    }
}
