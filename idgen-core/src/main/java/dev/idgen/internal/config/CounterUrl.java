package dev.idgen.internal.config;

import dev.idgen.jdbc.JdbcSegmentStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

/** A separate database for the counters, as {@code idgen.datasource.*} names it. */
public final class CounterUrl {
    public static final String URL = "idgen.datasource.url";
    private static final String USERNAME = "idgen.datasource.username";
    private static final String PASSWORD = "idgen.datasource.password";
    public static final List<String> SETTINGS = List.of(URL, USERNAME, PASSWORD);

    private final String url;
    private final Properties login = new Properties();

    private CounterUrl(Map<String, String> given) {
        url = given.getOrDefault(URL, "").strip();
        if (!url.startsWith("jdbc:")) {
            // The value stays out of the message, since a URL may hold a password.
            throw new IllegalArgumentException("Set " + URL + " to a URL that starts with jdbc:, with " + USERNAME
                    + " and " + PASSWORD + " if it needs them.");
        }
        Optional.ofNullable(given.get(USERNAME)).ifPresent(user -> login.put("user", user));
        Optional.ofNullable(given.get(PASSWORD)).ifPresent(password -> login.put("password", password));
    }

    /**
     * Empty if none of the {@link #SETTINGS} is given.
     *
     * @throws IllegalArgumentException if the URL is missing or is no JDBC URL
     */
    public static Optional<CounterUrl> from(Map<?, ?> properties) {
        Map<String, String> given = new HashMap<>();
        properties.forEach((rawName, value) -> {
            String name = String.valueOf(rawName).strip();
            if (value != null && SETTINGS.contains(name)) {
                given.put(name, value.toString());
            }
        });
        return given.isEmpty() ? Optional.empty() : Optional.of(new CounterUrl(given));
    }

    public JdbcSegmentStore.Builder store() {
        return JdbcSegmentStore.builder(url, login);
    }
}
