package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.internal.config.Keys;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where the counters went when they left one server. It tells nodes that still use that server whose {@link
 * ArrivalRecord} to read. The {@link ServerRecord} cannot be trusted with that: both servers change it, so replication
 * may drop the change. This is stored data.
 *
 * @param to a server's {@linkplain ArrivalRecord#shortName short name}
 */
record DepartureRecord(String to) {
    private static final Pattern FORMAT = Pattern.compile("idgen-departure/1 to=([0-9a-f]{8})");

    static String nameFor(String shortName) {
        return Keys.DEPARTURE_PREFIX + shortName;
    }

    static Optional<DepartureRecord> parse(@Nullable Counter stored) {
        Matcher text = RecordRow.matcher(stored, FORMAT);
        return text.matches() ? Optional.of(new DepartureRecord(text.group(1))) : Optional.empty();
    }

    @Nullable
    Counter replacing(@Nullable Counter stored) {
        return parse(stored).equals(Optional.of(this))
                ? stored
                : RecordRow.replacing(stored, "idgen-departure/1 to=" + to);
    }
}
