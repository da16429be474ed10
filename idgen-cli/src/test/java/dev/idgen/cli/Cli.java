package dev.idgen.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.cli.terminal.Terminal;
import dev.idgen.testing.TestDatabase;
import java.io.BufferedReader;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.Map;

/** Runs the command in this process, with the given input and environment. */
public record Cli(String input, Map<String, String> environment) {
    /** How a run ended. */
    public record Result(int exit, String out, String err) {
        /** Asserts success, and returns the output. */
        public String succeeded() {
            assertThat(exit).as(out + err).isZero();
            return out;
        }

        /** Asserts a failure with one line that says why, and returns that line. */
        public String refused() {
            assertThat(exit).as(out + err).isIn(1, 2);
            var lines =
                    err.lines().filter(line -> !line.startsWith("Go ahead?")).toList();
            assertThat(lines).singleElement().asString().startsWith("idgen: ").doesNotContain("Unexpected failure");
            return lines.get(0);
        }
    }

    /** With no input and an empty environment. */
    public static Result idgen(String... args) {
        return typing("").run(args);
    }

    public static Cli typing(String input) {
        return new Cli(input, Map.of());
    }

    /** A value for {@code --store} or {@code --database}, with the login. */
    public static String url(TestDatabase database) {
        String url = database.url();
        String separator = url.startsWith("jdbc:h2:") ? ";" : url.contains("?") ? "&" : "?";
        String next = separator.equals("?") ? "&" : separator;
        return url + separator + "user=" + database.user() + next + "password=" + database.password();
    }

    /** The operator says yes, but only after {@code meanwhile} has happened. */
    public static Result agreeingAfter(Runnable meanwhile, String... args) {
        BufferedReader in = new BufferedReader(new StringReader("")) {
            @Override
            public String readLine() {
                meanwhile.run();
                return "y";
            }
        };
        return typing("").run(in, args);
    }

    public Result run(String... args) {
        return run(new BufferedReader(new StringReader(input)), args);
    }

    private Result run(BufferedReader in, String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exit = Main.run(new Terminal(in, new PrintWriter(out), new PrintWriter(err), environment, null), args);
        return new Result(exit, out.toString(), err.toString());
    }
}
