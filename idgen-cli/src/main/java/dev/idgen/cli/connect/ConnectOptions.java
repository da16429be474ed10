package dev.idgen.cli.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idgen.SegmentStore;
import dev.idgen.cli.terminal.CommandException;
import dev.idgen.cli.terminal.Terminal;
import dev.idgen.internal.config.CoreSettings;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.redis.RedisSegmentStore;
import dev.idgen.redis.internal.RedisSettings;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The mixin that says how to log in, and that turns addresses into stores and databases. Nothing here connects. */
public final class ConnectOptions {
    static final String PASSWORD_VARIABLE = "IDGEN_PASSWORD";

    /** Longer than a node's, since a command has no buffer to fall back on and a person waits for it anyway. */
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(10);

    private static final Pattern USER_IN_URL = Pattern.compile("(?i)[?&;]user=");

    private final Terminal terminal;
    private final Map<String, Login> loginsByOrigin = new HashMap<>();
    private @Nullable Drivers drivers;

    @Option(names = "--user", paramLabel = "NAME", description = "The user for each JDBC URL that names none.")
    @Nullable
    String user;

    @Option(
            names = "--ask-password",
            description = "Ask for each password that is not given. Otherwise it is " + PASSWORD_VARIABLE + ".")
    boolean askPassword;

    @Option(names = "--driver", paramLabel = "JAR", description = "A JDBC driver to add. Repeatable.")
    List<Path> driverJars = new ArrayList<>();

    public ConnectOptions(Terminal terminal) {
        this.terminal = terminal;
    }

    static List<Address> addresses(String urlOption, List<String> urls, String fileOption, @Nullable String file) {
        List<Address> addresses = new ArrayList<>(file == null ? List.of() : StoresFile.read(file));
        for (int index = 0; index < urls.size(); index++) {
            String origin = urls.size() == 1 ? urlOption : urlOption + " number " + (index + 1);
            addresses.add(Address.ofOption(origin, urls.get(index)));
        }
        if (addresses.isEmpty()) {
            throw new CommandException("Name the stores with " + urlOption + " URL or " + fileOption + " FILE.");
        }
        return addresses;
    }

    Stores stores(List<Address> addresses) {
        return new Stores(addresses.stream().map(this::store).toList());
    }

    Database database(Address address) {
        if (drivers == null) {
            drivers = new Drivers(driverJars);
        }
        return new Database(address, login(address), drivers);
    }

    private SegmentStore store(Address address) {
        try {
            return address.isJdbc() ? table(address) : hash(address);
        } catch (IllegalArgumentException e) {
            throw address.refusal(String.valueOf(e.getMessage()));
        }
    }

    private SegmentStore table(Address address) {
        JdbcSegmentStore.Builder store =
                JdbcSegmentStore.connectingWith(database(address)).statementTimeout(REQUEST_TIMEOUT);
        address.option("table").ifPresent(store::table);
        address.option("layout").map(CoreSettings.LAYOUT::parse).ifPresent(store::layout);
        return store.build();
    }

    private SegmentStore hash(Address address) {
        Login login = login(address);
        String uri = address.url();
        if (login.user() != null && login.password() == null) {
            throw address.refusal("Redis takes a user only with a password.");
        }
        if (login.password() != null) {
            String userInfo = encode(login.user()) + ":" + encode(login.password()) + "@";
            int host = uri.indexOf("://") + "://".length();
            uri = uri.substring(0, host) + userInfo + uri.substring(host);
        }
        RedisSegmentStore.Builder store = RedisSegmentStore.builder(uri).commandTimeout(REQUEST_TIMEOUT);
        address.option("hash").ifPresent(store::hash);
        address.option("assume-durable")
                .map(RedisSettings.ASSUME_DURABLE::parse)
                .ifPresent(store::assumeDurable);
        return store.build();
    }

    private static String encode(@Nullable String text) {
        return text == null ? "" : URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** Remembered, so that a store which is also the application's database is asked for its password once. */
    private Login login(Address address) {
        return loginsByOrigin.computeIfAbsent(address.origin(), origin -> new Login(user(address), password(address)));
    }

    private @Nullable String user(Address address) {
        boolean inUrl = address.isJdbc()
                ? USER_IN_URL.matcher(address.url()).find()
                : address.url().contains("@");
        if (inUrl && address.option("user").isPresent()) {
            throw address.refusal("The URL holds a login, so user= would have no effect.");
        }
        return address.option("user").orElse(address.isJdbc() && !inUrl ? user : null);
    }

    private @Nullable String password(Address address) {
        boolean inUrl = address.isJdbc()
                ? Database.PASSWORD_IN_URL.matcher(address.url()).find()
                : address.url().contains("@");
        String variable = address.option("password-env").orElse(null);
        if (variable != null) {
            if (inUrl) {
                throw address.refusal("The URL holds a login, so password-env= would have no effect.");
            }
            if (!terminal.environment().containsKey(variable)) {
                throw address.refusal("The environment lacks the variable that password-env= names.");
            }
        } else if (inUrl) {
            return null;
        }
        String password = variable == null && askPassword
                ? terminal.askPassword(address.origin())
                : terminal.environment().get(variable == null ? PASSWORD_VARIABLE : variable);
        return password == null || password.isEmpty() ? null : password;
    }
}
