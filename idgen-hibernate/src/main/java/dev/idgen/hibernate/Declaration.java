package dev.idgen.hibernate;

import dev.idgen.internal.config.CoreSettings;
import dev.idgen.internal.config.Setting;
import dev.idgen.internal.table.KeyColumn;
import jakarta.persistence.GenerationType;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.hibernate.MappingException;
import org.hibernate.boot.model.naming.Identifier;
import org.hibernate.boot.model.relational.SqlStringGenerationContext;
import org.hibernate.id.PersistentIdentifierGenerator;
import org.hibernate.mapping.Column;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Property;
import org.hibernate.mapping.RootClass;
import org.hibernate.mapping.Value;
import org.jspecify.annotations.Nullable;

/**
 * What a mapping asks for, whichever annotation said it. Generators built twice from one mapping make equal ones.
 *
 * @param property the id, or the generated part of a composite id
 * @param key empty for the table's name
 * @param format empty for plain numbers
 * @param zone empty if not given
 * @param replaces the mapping's own strategy, if only the settings ask for idgen
 */
record Declaration(
        RootClass entity,
        Property property,
        String key,
        long startAbove,
        boolean allowAssigned,
        String format,
        String zone,
        long step,
        @Nullable GenerationType replaces) {
    static final long NO_START = -1;
    static final long NO_STEP = 0;
    private static final Setting<Long> STEP = Setting.number("step", NO_STEP, NO_STEP, CoreSettings.LARGEST_SEGMENT);
    private static final Setting<Long> START_ABOVE = Setting.number("startAbove", NO_START, NO_START, Long.MAX_VALUE);
    private static final Setting<Boolean> ALLOW_ASSIGNED = Setting.flag("allowAssigned", false);
    static final List<String> PARAMETERS =
            List.of("key", START_ABOVE.name(), ALLOW_ASSIGNED.name(), "format", "zone", STEP.name());

    Declaration {
        format = format.strip();
        zone = zone.strip();
        if (format.isEmpty() && !zone.isEmpty()) {
            throw mistake(entity, "zone has no effect without a format.");
        }
        if (format.isEmpty() && step != NO_STEP) {
            throw mistake(entity, "step has no effect without a format. Set idgen.keys.<key>.step instead.");
        }
    }

    static Declaration of(RootClass entity, SegmentId annotation, Predicate<Property> isAnnotated) {
        Property property =
                idParts(entity).stream().filter(isAnnotated).findFirst().orElseThrow(() -> notOneColumn(entity));
        return new Declaration(
                entity,
                property,
                annotation.key(),
                parse(entity, START_ABOVE, annotation.startAbove()),
                annotation.allowAssigned(),
                annotation.format(),
                annotation.zone(),
                parse(entity, STEP, annotation.step()),
                null);
    }

    static Declaration of(RootClass entity, Properties parameters) {
        return new Declaration(
                entity,
                partInColumn(entity, parameters.getProperty(PersistentIdentifierGenerator.PK)),
                parameters.getProperty("key", ""),
                parse(entity, START_ABOVE, parameters.getOrDefault(START_ABOVE.name(), NO_START)),
                parse(entity, ALLOW_ASSIGNED, parameters.getOrDefault(ALLOW_ASSIGNED.name(), false)),
                parameters.getProperty("format", ""),
                parameters.getProperty("zone", ""),
                parse(entity, STEP, parameters.getOrDefault(STEP.name(), NO_STEP)),
                null);
    }

    static Declaration replacing(RootClass entity, Property property, GenerationType strategy, long startAbove) {
        return new Declaration(entity, property, "", startAbove, false, "", "", NO_STEP, strategy);
    }

    static MappingException mistake(PersistentClass entity, String problemAndFix) {
        return new MappingException("idgen cannot generate the id of " + entity.getEntityName() + ": " + problemAndFix);
    }

    /** A replaced generator's initial value does not count: it says nothing about the rows made since. */
    boolean startsAboveItsRows() {
        return startAbove != NO_START && replaces == null;
    }

    Column column() {
        return property.getValue().getColumns().get(0);
    }

    /** The column in each table that holds the hierarchy's ids. */
    List<KeyColumn> keyColumns(SqlStringGenerationContext sql) {
        return entity.getIdentityTables().stream()
                .map(table -> table.isSubselect()
                        ? "(" + table.getSubselect() + ") ids"
                        : sql.format(table.getQualifiedTableName()))
                .map(table -> new KeyColumn(table, column().getQuotedName(sql.getDialect())))
                .toList();
    }

    boolean isPrimitive() {
        Class<?> owner = entity.getIdentifier() instanceof Component composite
                ? composite.getComponentClass()
                : entity.getMappedClass();
        return owner != null && property.getGetter(owner).getReturnTypeClass().isPrimitive();
    }

    static List<Property> idParts(RootClass entity) {
        return entity.getIdentifier() instanceof Component composite
                ? composite.getProperties()
                : Stream.ofNullable(entity.getIdentifierProperty()).toList();
    }

    /** Of a composite id's part, Hibernate 6.6 tells a generator nothing but the column. */
    private static Property partInColumn(RootClass entity, @Nullable String column) {
        if (!(entity.getIdentifier() instanceof Component)) {
            return entity.getIdentifierProperty();
        }
        return idParts(entity).stream()
                .filter(part -> column != null && isStoredIn(part.getValue(), column))
                .findFirst()
                .orElseThrow(() -> notOneColumn(entity));
    }

    private static boolean isStoredIn(Value value, String column) {
        return value.getColumnSpan() == 1
                && value.getColumns()
                        .get(0)
                        .getName()
                        .equals(Identifier.toIdentifier(column).getText());
    }

    private static MappingException notOneColumn(RootClass entity) {
        return mistake(entity, "the id is composite. Put @SegmentId on the one part that idgen should generate.");
    }

    private static <T> T parse(RootClass entity, Setting<T> setting, Object value) {
        try {
            return setting.parse(value);
        } catch (IllegalArgumentException e) {
            throw mistake(entity, Objects.requireNonNull(e.getMessage()));
        }
    }
}
