package dev.idgen;

import dev.idgen.internal.config.CoreSettings;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.runtime.TimeSource;
import java.text.ParsePosition;
import java.time.Clock;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The shape of a business number, for {@link IdAllocator#formatted}. Immutable.
 *
 * <p>A template is text, at most one {@link DateTimeFormatter} pattern in braces, and at the end as many zeros in
 * braces as the number has digits: {@code INV-{yyyyMMdd}-{000000}} gives {@code INV-20261231-000042}. All that comes
 * before the number is the counter's key, so the number restarts exactly when that text changes.
 */
public final class IdFormat {
    private static final Pattern TEMPLATE = Pattern.compile("([^{}]*+)(?:\\{([^{}]++)}([^{}]*+))?\\{(0{1,18})}");
    private static final long DEFAULT_STEP = 10;

    /** English names and ISO weeks, whatever the node's own locale is. */
    private static final Locale LOCALE = Locale.forLanguageTag("en-u-rg-gbzzzz");

    private final Template template;
    private final OptionalLong step;
    private final InstantSource clock;

    private record Template(
            String text, String head, @Nullable DateTimeFormatter date, String tail, int width) {}

    private IdFormat(Template template, OptionalLong step, InstantSource clock) {
        this.template = template;
        this.step = step;
        this.clock = clock;
    }

    /** A format with no date, such as {@code CUST-{000000}}. */
    public static IdFormat of(String template) {
        return parse(template, null);
    }

    /** A format whose date is that of {@code zone}. */
    public static IdFormat of(String template, ZoneId zone) {
        return parse(template, Objects.requireNonNull(zone, "zone"));
    }

    private static IdFormat parse(String text, @Nullable ZoneId zone) {
        Matcher parts = TEMPLATE.matcher(text.strip());
        if (!parts.matches()) {
            throw refusal(
                    text,
                    "it must be like INV-{yyyyMMdd}-{000000}, with one date at most, and end in 1 to 18"
                            + " zeros in braces");
        }
        String pattern = parts.group(2);
        if (pattern == null && parts.group(1).isBlank()) {
            throw refusal(text, "it needs a prefix or a date, since that text names the counter");
        }
        Template template = new Template(
                parts.group(),
                parts.group(1),
                pattern == null ? null : dateFormat(text, pattern, zone),
                Objects.requireNonNullElse(parts.group(3), ""),
                parts.group(4).length());
        IdFormat format = new IdFormat(template, OptionalLong.empty(), TimeSource.SYSTEM::instant);
        Keys.normalize(format.currentPrefix());
        return format;
    }

    private static DateTimeFormatter dateFormat(String text, String pattern, @Nullable ZoneId zone) {
        // These slips are valid patterns, and some give the right date on all but a few days of the year.
        String letters = pattern.replaceAll("'[^']*'", "");
        if (letters.contains("Y") && !letters.contains("w")) {
            throw refusal(text, "Y is the year of a numbered week, which differs around New Year; write yyyy");
        }
        if (letters.contains("w") && letters.matches(".*[yu].*")) {
            throw refusal(text, "a week can belong to the year before or after; write YYYY with it");
        }
        if (letters.contains("D") && letters.contains("M")) {
            throw refusal(text, "D is the day of the year; write dd");
        }
        if (letters.contains("m") && !letters.matches(".*[HhKk].*")) {
            throw refusal(text, "m is the minute; write MM for the month");
        }
        if (!letters.matches(".*[A-Za-z].*")) {
            throw refusal(text, "{" + pattern + "} is no date pattern");
        }
        if (zone == null) {
            throw refusal(text, "it has a date, so it needs a time zone, such as UTC or Europe/Berlin");
        }
        try {
            return DateTimeFormatter.ofPattern(pattern, LOCALE).withZone(zone);
        } catch (IllegalArgumentException e) {
            throw refusal(text, "its date pattern is not one of java.time's (" + e.getMessage() + ")");
        }
    }

    private static IllegalArgumentException refusal(String text, String reason) {
        return new IllegalArgumentException("Cannot use the format " + Keys.quote(text) + ": " + reason + ".");
    }

    /**
     * The fewest numbers that a process reserves at a time, and so may waste at a restart. Default 10, or 1 with fewer
     * than five digits.
     */
    public IdFormat withStep(long numbers) {
        return new IdFormat(template, OptionalLong.of(CoreSettings.STEP.check(numbers)), clock);
    }

    /** Where the time comes from; the clock's own zone is ignored. Default: the system's. */
    public IdFormat withClock(Clock source) {
        return new IdFormat(template, step, Objects.requireNonNull(source, "clock"));
    }

    /** How many digits the number has. */
    public int width() {
        return template.width;
    }

    /** The template. */
    @Override
    public String toString() {
        return template.text;
    }

    KeyOptions applyStepTo(KeyOptions options) {
        return options.step(step.orElse(DEFAULT_STEP), step.isEmpty());
    }

    boolean hasDate() {
        return template.date != null;
    }

    /** Whether some date renders as {@code prefix}. */
    boolean givesPrefix(String prefix) {
        DateTimeFormatter date = template.date;
        // Patterns without fixed widths cannot always be read back.
        if (prefix.equals(currentPrefix())) {
            return true;
        }
        if (date == null || !prefix.startsWith(template.head)) {
            return false;
        }
        ParsePosition position = new ParsePosition(template.head.length());
        return date.parseUnresolved(prefix, position) != null
                && prefix.substring(position.getIndex()).equals(template.tail);
    }

    String currentPrefix() {
        DateTimeFormatter date = template.date;
        return date == null ? template.head : template.head + date.format(clock.instant()) + template.tail;
    }
}
