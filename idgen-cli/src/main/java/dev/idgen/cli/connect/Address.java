package dev.idgen.cli.connect;

import dev.idgen.cli.terminal.CommandException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A URL and the options that follow it, as one line of a stores file or one option's value gives them. No message
 * repeats a part of the line, since any part may belong to a password.
 */
final class Address {
    private static final List<String> JDBC_OPTIONS = List.of("user", "password-env", "table", "layout");
    private static final List<String> REDIS_OPTIONS = List.of("user", "password-env", "hash", "assume-durable");

    private static final String QUOTED = "\"([^\"]*)\"|'([^']*)'|[“„]([^“”]*)[”“]|‘([^’]*)’";
    private static final Pattern WORD =
            Pattern.compile("\\h*(?:([\\w-]+)\\h*=\\h*)?(?:" + QUOTED + "|([^\\h\"'“„‘]\\H*))(?=\\h|$)");
    private static final Pattern REST_IS_COMMENT = Pattern.compile("\\h*(#.*)?", Pattern.DOTALL);
    private static final Pattern LOGIN_BEFORE_HOST = Pattern.compile("jdbc:[\\w:]+://[^/?;]*@.*");

    private final String origin;
    private final String url;
    private final Map<String, String> options = new HashMap<>();

    private Address(String origin, List<String> words) {
        this.origin = origin;
        this.url = words.get(0);
        if (!isJdbc() && !url.matches("rediss?(-\\w+)?://.+")) {
            throw refusal("A URL must start with jdbc:, redis://, rediss:// or redis-sentinel://.");
        }
        if (LOGIN_BEFORE_HOST.matcher(url).matches()) {
            throw refusal("A JDBC URL takes no login before the host. End it with ?user=NAME instead.");
        }
        List<String> known = isJdbc() ? JDBC_OPTIONS : REDIS_OPTIONS;
        for (String word : words.subList(1, words.size())) {
            String[] parts = (word.equalsIgnoreCase("assume-durable") ? word + "=true" : word).split("=", 2);
            String name = parts[0].toLowerCase(Locale.ROOT);
            if (parts.length < 2 || !known.contains(name)) {
                throw refusal("The URL is followed by something other than " + String.join("=, ", known)
                        + "=. Give each store on its own, and put a URL with a space in quotes.");
            }
            if (options.put(name, parts[1]) != null) {
                throw refusal(name + "= is given twice.");
            }
        }
    }

    /**
     * Empty for a blank line or a comment.
     *
     * @param origin where the operator wrote it, such as "stores.txt, line 3"
     */
    static Optional<Address> parse(String origin, String line) {
        List<String> words = new ArrayList<>();
        Matcher word = WORD.matcher(line);
        int position = 0;
        while (!REST_IS_COMMENT.matcher(line).region(position, line.length()).matches()) {
            if (!word.region(position, line.length()).lookingAt()) {
                throw new CommandException(origin + ": A quote is not closed, or no space follows it.");
            }
            words.add(withoutQuotes(word));
            position = word.end();
        }
        return words.isEmpty() ? Optional.empty() : Optional.of(new Address(origin, words));
    }

    /** The value of an option on the command line. */
    static Address ofOption(String origin, String value) {
        return parse(origin, value.strip()).orElseThrow(() -> new CommandException(origin + " is empty."));
    }

    private static String withoutQuotes(Matcher word) {
        int group = 2;
        while (word.group(group) == null) {
            group++;
        }
        return (word.group(1) == null ? "" : word.group(1) + "=") + word.group(group);
    }

    String origin() {
        return origin;
    }

    String url() {
        return url;
    }

    boolean isJdbc() {
        return url.startsWith("jdbc:");
    }

    Optional<String> option(String name) {
        return Optional.ofNullable(options.get(name));
    }

    CommandException refusal(String problem) {
        return new CommandException(origin + ": " + problem);
    }
}
