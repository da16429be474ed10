package dev.idgen.redis;

import dev.idgen.IdGenException;
import dev.idgen.StoreSetupException;
import dev.idgen.redis.internal.RedisSettings;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisException;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells the failures that need an operator from those that a retry may cure. */
final class RedisErrors {
    /** What follows these words is the command's arguments, and for a login that is the password. */
    private static final String ECHO = ", with args beginning with";

    private record Remedy(Pattern error, String text) {
        Remedy(String error, String text) {
            this(Pattern.compile(error), text);
        }
    }

    private static final List<Remedy> REMEDIES = List.of(
            new Remedy(
                    "^(NOAUTH|WRONGPASS) ",
                    "Check the user and the password. If Sentinel has another login than its master, pass a RedisClient"
                            + " that has both."),
            new Remedy(
                    "^NOPERM |ACL failure in script|user executing the script",
                    "Allow the user EVAL, INFO, HGET, HMGET, HSCAN, HSET, HDEL and PERSIST on the hash."),
            new Remedy("WRONGTYPE ", "Give idgen a key of its own with " + RedisSettings.HASH.name() + "."),
            new Remedy(
                    "^(MOVED|CLUSTERDOWN) ", "Redis Cluster is not supported: use a standalone server or Sentinel."));

    private RedisErrors() {}

    static IdGenException translate(RedisException failure, String store) {
        String reason = rootMessage(failure).split(ECHO, 2)[0];
        String problem = "Cannot use " + store + ": " + reason + (reason.endsWith(".") ? "" : ".");
        Throwable cause = messages(failure).anyMatch(message -> message.contains(ECHO)) ? null : failure;
        for (Remedy remedy : REMEDIES) {
            if (remedy.error().matcher(reason).find()) {
                return new StoreSetupException(problem, remedy.text(), cause);
            }
        }
        return new IdGenException(problem, cause);
    }

    static boolean asksForLogin(RedisException failure) {
        return messages(failure).anyMatch(message -> message.startsWith("NOAUTH "));
    }

    /** Null if the server lacks or forbids the command. Other errors, such as LOADING and BUSY, pass. */
    static @Nullable String unlessHidden(Supplier<@Nullable String> command) {
        try {
            return command.get();
        } catch (RedisCommandExecutionException e) {
            if (String.valueOf(e.getMessage()).matches("(?s)(ERR|NOPERM) .*")) {
                return null;
            }
            throw e;
        }
    }

    private static String rootMessage(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null && root.getCause().getMessage() != null) {
            root = root.getCause();
        }
        return String.valueOf(root.getMessage());
    }

    /** Lettuce reports one Sentinel's failure as the cause, and the others' as suppressed. */
    private static Stream<String> messages(Throwable failure) {
        Stream<Throwable> nested =
                Stream.concat(Stream.ofNullable(failure.getCause()), Stream.of(failure.getSuppressed()));
        return Stream.concat(
                Stream.of(Objects.requireNonNullElse(failure.getMessage(), "")), nested.flatMap(RedisErrors::messages));
    }
}
