package dev.idgen.internal.schema;

import dev.idgen.internal.config.Keys;
import java.util.List;
import java.util.Optional;

/** Gives a key or a format to the tables that match. */
public record TableRule<T>(TablePattern tables, T value) {
    /** Of several rules that match, the first counts. */
    public static <T> Optional<T> apply(List<TableRule<T>> rules, String table) {
        return rules.stream()
                .filter(rule -> rule.tables.matches(table))
                .findFirst()
                .map(TableRule::value);
    }

    /**
     * Reads a pair of tables and key, such as {@code orders_*=orders}.
     *
     * @throws IllegalArgumentException if it is none
     */
    public static TableRule<String> ofKey(String pair) {
        String[] sides = pair.split("=", -1);
        if (sides.length != 2) {
            throw new IllegalArgumentException(Keys.quote(pair) + " is not a pair of table and key.");
        }
        return new TableRule<>(TablePattern.of(sides[0].strip()), Keys.check(sides[1]));
    }
}
