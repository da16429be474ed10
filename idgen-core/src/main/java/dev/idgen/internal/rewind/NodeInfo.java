package dev.idgen.internal.rewind;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idgen.Counter;
import java.net.InetAddress;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a process says about itself in the description of its {@link Witness}, for operators. This is stored data.
 * Earlier releases leave that description empty, and never read it.
 */
public record NodeInfo(String host, String application, Duration checkInterval) {
    private static final String ENCODED = "((?:[^%\\s]|%\\p{XDigit}{2})*)";
    private static final Pattern FORMAT =
            Pattern.compile("idgen-node/1 interval=(\\d{1,9}) host=" + ENCODED + " application=" + ENCODED);

    /** Two names of this length fit a description. */
    private static final int LONGEST_NAME = 100;

    /**
     * May wait for a name server, if the environment does not name the host.
     *
     * @param application empty for the name of the main class or jar
     */
    public static NodeInfo ofThisProcess(String application, Duration checkInterval) {
        return new NodeInfo(thisHost(), application.isEmpty() ? thisProgram() : application, checkInterval);
    }

    private static String thisHost() {
        return Stream.of("HOSTNAME", "COMPUTERNAME")
                .map(System::getenv)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseGet(NodeInfo::lookUpHost);
    }

    private static String lookUpHost() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "";
        }
    }

    /** Without its arguments, which may hold a password, and without its folder. */
    private static String thisProgram() {
        return System.getProperty("sun.java.command", "").split(" ", 2)[0].replaceFirst(".*[/\\\\]", "");
    }

    /** Empty for the witness of an earlier release. */
    public static Optional<NodeInfo> parse(Counter witness) {
        Matcher text = FORMAT.matcher(witness.description());
        if (!text.lookingAt()) {
            return Optional.empty();
        }
        return Optional.of(new NodeInfo(
                URLDecoder.decode(text.group(2), UTF_8),
                URLDecoder.decode(text.group(3), UTF_8),
                Duration.ofMillis(Long.parseLong(text.group(1)))));
    }

    /** In ASCII, so that no name and no character set of the store can make a witness's write fail. */
    public String description() {
        return "idgen-node/1 interval=" + checkInterval.toMillis() + " host=" + encode(host) + " application="
                + encode(application);
    }

    private static String encode(String name) {
        StringBuilder encoded = new StringBuilder();
        for (int letter : name.codePoints().toArray()) {
            String next = URLEncoder.encode(Character.toString(letter), UTF_8);
            if (encoded.length() + next.length() > LONGEST_NAME) {
                break;
            }
            encoded.append(next);
        }
        return encoded.toString();
    }

    /**
     * How long after its last write a node may still be running. An idle one writes about once a minute, or at each
     * poll if those are rarer. The rest allows for one failed poll, and for clocks that differ.
     */
    public Duration silentAfter() {
        return Duration.ofMinutes(1).plus(checkInterval.multipliedBy(2));
    }
}
