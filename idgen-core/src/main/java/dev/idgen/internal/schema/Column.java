package dev.idgen.internal.schema;

import java.sql.Types;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One column of a table.
 *
 * @param position its index among the table's visible columns
 * @param type from {@link Types}
 * @param automatic whether it is auto-increment or identity
 * @param computed whether an expression gives its values
 * @param defaultValue as it stands in SQL; empty if there is none
 */
public record Column(
        String name,
        String quotedName,
        int position,
        int type,
        boolean automatic,
        boolean computed,
        String defaultValue) {
    private static final Set<Integer> NUMBER_TYPES =
            Set.of(Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT, Types.NUMERIC, Types.DECIMAL);
    private static final Set<Integer> TEXT_TYPES = Set.of(Types.CHAR, Types.VARCHAR, Types.NCHAR, Types.NVARCHAR);
    private static final Pattern CONSTANT =
            Pattern.compile("(?i)[\\s(]*+(null|(?:'[^']*+')++|[+-]?[\\d.]*+)[\\s)]*+(::[\\w ]++[\\s)]*+)*+");

    public boolean holdsNumbers() {
        return NUMBER_TYPES.contains(type);
    }

    public boolean holdsIds() {
        return holdsNumbers() || TEXT_TYPES.contains(type);
    }

    /** Whether a property such as {@code orderId} stands for it, as it does for {@code order_id}. */
    public boolean isNamedLike(@Nullable String property) {
        return property != null && name.replace("_", "").equalsIgnoreCase(property.replace("_", ""));
    }

    /** Whether its default is an expression, such as a call of a sequence. */
    boolean hasComputedDefault() {
        return !CONSTANT.matcher(defaultValue).matches();
    }
}
