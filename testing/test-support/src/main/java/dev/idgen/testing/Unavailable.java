package dev.idgen.testing;

/** Fails a test whose server this machine lacks. */
final class Unavailable {
    private Unavailable() {}

    static IllegalStateException because(String server, String remedy) {
        return new IllegalStateException(
                "This test needs " + server + ": " + remedy + ". See \"Test servers\" in docs/development.md.");
    }
}
