package dev.idgen.internal.config;

import dev.idgen.jdbc.TableLayout;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The defaults and limits of the allocator and the JDBC store, for the builders and every adapter. */
public final class CoreSettings {
    public static final long LARGEST_SEGMENT = 1L << 30;
    public static final int LARGEST_DRAW = 1_000_000;
    public static final int MOST_KEYS = 250_000;

    public static final Setting<Duration> TIMEOUT = Setting.time("idgen.timeout", Duration.ofSeconds(5));
    public static final Setting<Duration> FIRST_TIMEOUT = Setting.time("idgen.first-timeout", Duration.ofSeconds(30));
    public static final Setting<Duration> RUNWAY = Setting.time("idgen.runway", Duration.ofSeconds(60));
    public static final Setting<Duration> CHECK_INTERVAL = Setting.time("idgen.check-interval", Duration.ofSeconds(5));
    public static final Setting<String> APPLICATION =
            new Setting<>("idgen.application", "", "a name", text -> text, name -> true);
    public static final Setting<Long> STEP = Setting.number("idgen.step", 1000, 1, LARGEST_SEGMENT);
    public static final Setting<Long> MAX_VALUE = Setting.number("idgen.max-value", Long.MAX_VALUE, 1, Long.MAX_VALUE);

    /** Only for one key, under {@code idgen.keys.<key>.}. */
    public static final Setting<Long> START_ABOVE = Setting.number("start-above", 0, 0, Long.MAX_VALUE);

    public static final Setting<String> TABLE = new Setting<>(
            "idgen.jdbc.table",
            "idgen_segment",
            "an unquoted name of letters, digits and underscores, with its schema if you like",
            text -> text,
            Pattern.compile("([A-Za-z_]\\w{0,62}\\.){0,2}[A-Za-z_]\\w{0,62}").asMatchPredicate());
    public static final Setting<TableLayout> LAYOUT = new Setting<>(
            "idgen.jdbc.layout",
            TableLayout.IDGEN,
            "one of idgen, uid, leaf, tinyid and cosid",
            text -> TableLayout.valueOf(text.toUpperCase(Locale.ROOT)),
            layout -> true);
    public static final Setting<Boolean> CREATE_TABLE = Setting.flag("idgen.jdbc.create-table", true);
    public static final Setting<Boolean> CREATE_ROWS = Setting.flag("idgen.jdbc.create-rows", true);
    public static final Setting<Duration> STATEMENT_TIMEOUT =
            Setting.time("idgen.jdbc.statement-timeout", Duration.ofSeconds(2));

    public static final List<Setting<?>> ALL = List.of(
            TIMEOUT,
            FIRST_TIMEOUT,
            RUNWAY,
            CHECK_INTERVAL,
            APPLICATION,
            STEP,
            MAX_VALUE,
            TABLE,
            LAYOUT,
            CREATE_TABLE,
            CREATE_ROWS,
            STATEMENT_TIMEOUT);

    private CoreSettings() {}
}
