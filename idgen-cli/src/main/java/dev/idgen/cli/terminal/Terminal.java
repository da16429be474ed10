package dev.idgen.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The command's surroundings. Results and plans go to {@code out}; questions, progress and errors go to {@code err}.
 *
 * @param console reads a password without showing it; null when the input or output is redirected
 */
public record Terminal(
        BufferedReader in,
        PrintWriter out,
        PrintWriter err,
        Map<String, String> environment,
        @Nullable Console console) {
    public static final String OUTPUT_FAILED = "The output was closed, or cannot be written.";

    private static final Pattern CONTROL_CHARACTER = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    public static Terminal system() {
        return new Terminal(
                new BufferedReader(new InputStreamReader(System.in, UTF_8)),
                // Not System.out, which would hide a closed pipe or a full disk from checkError().
                new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8),
                new PrintWriter(System.err, true, UTF_8),
                System.getenv(),
                System.console());
    }

    /** Text from a store or a database, which must not start a line or steer the terminal. */
    public static String printable(String text) {
        return CONTROL_CHARACTER.matcher(text).replaceAll("?");
    }

    public void error(String message) {
        note("idgen: " + message.strip().replaceAll("\\s+", " "));
    }

    /** A line that is no part of the result. */
    public void note(String line) {
        out.flush();
        err.println(printable(line));
        err.flush();
    }

    /** The operator's answer; empty at the end of the input. */
    public Optional<String> ask(String question) {
        err.flush();
        out.flush();
        err.print(question + " ");
        err.flush();
        try {
            Optional<String> answer = Optional.ofNullable(in.readLine());
            if (console == null || answer.isEmpty()) {
                err.println();
            }
            return answer;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Asks on the console. It never reads the plain input, where what is typed would show. */
    public String askPassword(String owner) {
        char[] typed = console == null ? null : console.readPassword("Password for %s: ", owner);
        if (typed == null) {
            throw new CommandException("There is no terminal on which to ask for a password, since the input or"
                    + " output is redirected. Put the password in the environment.");
        }
        return new String(typed);
    }

    public void flush() {
        out.flush();
        err.flush();
    }
}
