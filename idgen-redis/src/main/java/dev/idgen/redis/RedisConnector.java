package dev.idgen.redis;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import java.net.URI;
import java.time.Duration;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a store's connections come from. {@code toString()} shows no credentials. */
interface RedisConnector {
    StatefulRedisConnection<String, String> connect();

    void close();

    /** The application's client, which is used as it is and never shut down. */
    record Borrowed(RedisClient client) implements RedisConnector {
        @Override
        public StatefulRedisConnection<String, String> connect() {
            return client.connect();
        }

        @Override
        public void close() {}

        @Override
        public String toString() {
            return "the application's Redis";
        }
    }

    /** A client of the store's own. */
    final class Owned implements RedisConnector {
        /** Here an unescaped password has ended the authority early, and parts of it would pass for the host. */
        private static final Pattern CUT_PASSWORD = Pattern.compile("[^/]*//[^/?#]*[/?#].*@.*");

        private static final Pattern HOST =
                Pattern.compile("[\\w.-]*|\\[.+]|\\p{XDigit}*:\\p{XDigit}*:[\\p{XDigit}:.]*");
        private static final Pattern HOST_AND_PORT = Pattern.compile("([\\w.-]+):(\\d{1,5})");

        private final RedisURI uri;
        private final RedisURI withSentinelLogin;
        private final RedisClient client;

        @SuppressWarnings("deprecation") // Lettuce 6, which Spring Boot 3 brings, has no other way to pass on a login.
        Owned(String text, Duration timeout) {
            uri = parse(text, timeout);
            withSentinelLogin = parse(text, timeout);
            withSentinelLogin
                    .getSentinels()
                    .forEach(sentinel -> sentinel.setCredentialsProvider(uri.getCredentialsProvider()));
            client = RedisClient.create(uri);
            client.setOptions(ClientOptions.builder()
                    .autoReconnect(false)
                    .socketOptions(
                            SocketOptions.builder().connectTimeout(timeout).build())
                    .build());
        }

        private static RedisURI parse(String text, Duration timeout) {
            RedisURI uri = parse(text);
            uri.setTimeout(timeout);
            uri.getSentinels().forEach(sentinel -> sentinel.setTimeout(timeout));
            return uri;
        }

        /** The parsers' own messages quote the text, so they are not passed on. */
        @SuppressWarnings("UnusedException")
        static RedisURI parse(String text) {
            String refusal =
                    "The Redis URI is not valid. Write it as redis://user:password@host:6379/0 (rediss for TLS)"
                            + " or redis-sentinel://password@host:26379,other:26379#master, and percent-encode the password.";
            try {
                RedisURI uri = RedisURI.create(URI.create(text.strip()));
                // Lettuce takes all of an authority that java.net.URI cannot split for the host, as in my_redis:6379.
                String host = Objects.requireNonNullElse(uri.getHost(), "");
                Matcher unsplit = HOST_AND_PORT.matcher(host);
                if (unsplit.matches()) {
                    uri.setHost(unsplit.group(1));
                    uri.setPort(Integer.parseInt(unsplit.group(2)));
                }
                // What is no host or no master's name may be a misplaced password, as in host,password=secret.
                if ((unsplit.matches() || HOST.matcher(host).matches())
                        && uri.getSentinels().stream()
                                .allMatch(sentinel ->
                                        HOST.matcher(sentinel.getHost()).matches())
                        && !Objects.requireNonNullElse(uri.getSentinelMasterId(), "")
                                .contains("=")
                        && !CUT_PASSWORD.matcher(text.strip()).matches()) {
                    return uri;
                }
            } catch (IllegalArgumentException | IllegalStateException e) {
                throw new IllegalArgumentException(refusal);
            }
            throw new IllegalArgumentException(refusal);
        }

        /** A Sentinel gets the login only if it asks for one, since an open Sentinel refuses a user it does not know. */
        @Override
        public StatefulRedisConnection<String, String> connect() {
            try {
                return client.connect();
            } catch (RedisException e) {
                if (uri.getSentinels().isEmpty() || !RedisErrors.asksForLogin(e)) {
                    throw e;
                }
                return client.connect(withSentinelLogin);
            }
        }

        @Override
        public void close() {
            client.shutdown();
        }

        @Override
        public String toString() {
            String address = uri.getSentinelMasterId() != null
                    ? "master " + uri.getSentinelMasterId()
                    : uri.getSocket() != null ? uri.getSocket() : uri.getHost() + ":" + uri.getPort();
            return "Redis " + address + "/" + uri.getDatabase();
        }
    }
}
