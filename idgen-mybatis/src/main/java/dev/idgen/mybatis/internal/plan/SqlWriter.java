package dev.idgen.mybatis.internal.plan;

import dev.idgen.IdFormat;
import dev.idgen.internal.schema.SqlName;
import dev.idgen.mybatis.internal.sql.CollisionGuard;
import dev.idgen.mybatis.internal.sql.Insert;
import dev.idgen.mybatis.internal.sql.Insert.UpdateClause;
import dev.idgen.mybatis.internal.sql.KeySlots;
import dev.idgen.mybatis.internal.sql.ParsedSql;
import dev.idgen.mybatis.internal.sql.SqlEditor;
import dev.idgen.mybatis.internal.sql.Syntax;
import dev.idgen.mybatis.internal.table.IdColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.ParameterMapping;
import org.apache.ibatis.reflection.MetaObject;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Writes the keys that one SQL text lacks. They are parameter markers, so that all calls have the same text. Only where
 * that would give the statement more markers than the database takes are they literals.
 */
public final class SqlWriter {
    private static final IdHandler HANDLER = new IdHandler();
    /** A format whose values mean the same between quotes in every database. */
    private static final Pattern PLAIN_TEXT = Pattern.compile("[ -~&&[^'\\\\]]*");

    private final Configuration configuration;
    private final ParsedSql parsed;
    private final List<Target> targets;
    // Both are null if the keys are literals.
    private final @Nullable Rewrite completed;
    private final @Nullable Rewrite guarded;

    /** A text, and the markers that idgen has added to it, in their order. */
    private record Rewrite(String sql, List<Marker> markers) {}

    /**
     * A marker for the ids of the rows from {@code row} up to, but without, {@code endRow}, counted through all targets.
     *
     * @param position how many of the statement's own markers stand before it
     * @param endRow 0 for a key, which takes the id of one row
     * @param mapping reads the value from the variable that it names
     */
    private record Marker(int position, int row, int endRow, ParameterMapping mapping) {}

    SqlWriter(Configuration configuration, ParsedSql parsed, Syntax syntax, List<Target> targets) {
        this.configuration = configuration;
        this.parsed = parsed;
        this.targets = targets;
        long added =
                targets.stream().mapToLong(target -> target.slots().blanks()).sum();
        boolean literals = parsed.parameters() + added > syntax.mostMarkers()
                && targets.stream().allMatch(SqlWriter::hasPlainIds);
        boolean hidesCollisions =
                targets.stream().anyMatch(target -> target.slots().hidesCollisions());
        this.completed = literals ? null : rewrite(false, null);
        this.guarded = literals || !hidesCollisions ? completed : rewrite(true, null);
    }

    private static boolean hasPlainIds(Target target) {
        IdFormat format = target.column().format();
        return format == null || PLAIN_TEXT.matcher(format.toString()).matches();
    }

    /**
     * The SQL for one call.
     *
     * @param mappings those of the statement's own markers
     * @param ids of each row of the targets; null for a row that brings its own
     * @param guard whether each upsert that could update a row by its id gets a {@link CollisionGuard}
     */
    @SuppressWarnings("ReferenceEquality") // Unchanged SQL is passed on as the very object that MyBatis has made.
    public BoundSql write(BoundSql given, List<ParameterMapping> mappings, @Nullable Object[] ids, boolean guard) {
        Rewrite shared = guard ? guarded : completed;
        Rewrite rewrite = shared == null ? rewrite(guard, ids) : shared;
        boolean sameText = rewrite.sql == parsed.sql();
        if (sameText && mappings == given.getParameterMappings()) {
            return given;
        }
        BoundSql bound =
                new BoundSql(configuration, rewrite.sql, merge(mappings, rewrite.markers), given.getParameterObject());
        if (shared == null && rewrite.markers.isEmpty()) {
            return sharingVariables(bound, given);
        }
        Map<String, Object> variables = bound.getAdditionalParameters();
        variables.putAll(given.getAdditionalParameters());
        for (Marker marker : rewrite.markers) {
            Object id =
                    marker.endRow == 0 ? ids[marker.row] : Arrays.asList(ids).subList(marker.row, marker.endRow);
            variables.put(marker.mapping.getProperty(), id);
        }
        return bound;
    }

    /** A {@code <foreach>} has a variable for each element, and a copy of them all is large. */
    private BoundSql sharingVariables(BoundSql bound, BoundSql given) {
        MetaObject from = configuration.newMetaObject(given);
        MetaObject to = configuration.newMetaObject(bound);
        Stream.of("additionalParameters", "metaParameters").forEach(field -> to.setValue(field, from.getValue(field)));
        return bound;
    }

    private static List<ParameterMapping> merge(List<ParameterMapping> own, List<Marker> markers) {
        if (markers.isEmpty()) {
            return own;
        }
        List<ParameterMapping> all = new ArrayList<>(own.size() + markers.size());
        for (int copied = 0, added = 0; copied < own.size() || added < markers.size(); ) {
            boolean ours = added < markers.size() && (copied == own.size() || markers.get(added).position == copied);
            all.add(ours ? markers.get(added++).mapping : own.get(copied++));
        }
        return all;
    }

    /** @param literals the ids, if they are to stand in the text */
    private Rewrite rewrite(boolean guard, @Nullable Object @Nullable [] literals) {
        SqlEditor sql = new SqlEditor(parsed.sql());
        List<Marker> markers = new ArrayList<>();
        Map<SqlName, Integer> rowsSoFar = new HashMap<>();
        for (Insert insert : parsed.inserts()) {
            int count = KeySlots.countIn(insert);
            int from = rowsSoFar.merge(insert.table(), count, Integer::sum) - count;
            for (Target target : targets) {
                if (target.written().equals(insert.table()) && target.slots().plain()) {
                    writeKeys(sql, markers, insert, target, from, literals);
                    if (guard) {
                        writeGuard(sql, markers, insert, target, from);
                    }
                }
            }
        }
        return new Rewrite(sql.finish(), markers);
    }

    /** @param from the index of the INSERT's first row among those of the target */
    private void writeKeys(
            SqlEditor sql,
            List<Marker> markers,
            Insert insert,
            Target target,
            int from,
            @Nullable Object @Nullable [] literals) {
        KeySlots slots = target.slots();
        String quote = target.column().definition().holdsNumbers() ? "" : "'";
        for (int row = from; row < from + insert.rows().size(); row++) {
            if (slots.isBlank(row) && literals != null) {
                slots.write(sql, insert, row, row == from, quote + literals[target.first() + row] + quote);
            } else if (slots.isBlank(row)) {
                slots.write(sql, insert, row, row == from, "?");
                addMarker(markers, slots.marker(row), target.first() + row, 0);
            }
        }
    }

    private void writeGuard(SqlEditor sql, List<Marker> markers, Insert insert, Target target, int from) {
        IdColumn column = target.column();
        UpdateClause update = insert.update();
        boolean canGuard = column.shape().direct() && column.syntax() != Syntax.H2;
        if (canGuard
                && update != null
                && insert.hidesCollisionsIn(column.definition().name())) {
            boolean allFresh = target.slots().blanks() == target.slots().size();
            CollisionGuard.write(sql, column.definition(), update, allFresh, column.syntax());
            if (!allFresh) {
                int row = target.first() + from;
                addMarker(markers, update.parameter(), row, row + insert.rows().size());
            }
        }
    }

    private void addMarker(List<Marker> markers, int position, int row, int endRow) {
        ParameterMapping mapping =
                new ParameterMapping.Builder(configuration, "_idgen_" + markers.size(), HANDLER).build();
        markers.add(new Marker(position, row, endRow, mapping));
    }
}
