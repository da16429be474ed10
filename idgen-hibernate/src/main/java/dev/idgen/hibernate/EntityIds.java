package dev.idgen.hibernate;

import dev.idgen.IdFormat;
import dev.idgen.IdSequence;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.table.KeyColumn;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.hibernate.boot.model.relational.SqlStringGenerationContext;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** Ids that are plain numbers. */
final class EntityIds implements IdSource {
    private static final Pattern AS_GENERATED = Pattern.compile("[1-9][0-9]{0,18}");

    private final FactoryAllocator allocator;
    private final IdType type;
    private final boolean zeroIsUnset;
    private final String key;
    private final long startAbove;
    private final boolean startsAboveItsRows;
    private final List<SegmentIds.Table> tables;
    private final List<KeyColumn> columns;

    // Each is filled only after the rows have been read. No lock: callers that come together all read them.
    private final ConcurrentHashMap<Object, IdSequence> byTenant = new ConcurrentHashMap<>();
    private volatile @Nullable IdSequence withoutTenant;

    EntityIds(Declaration declaration, SqlStringGenerationContext sql, FactoryAllocator allocator) {
        this.allocator = allocator;
        type = IdType.of(declaration);
        zeroIsUnset = declaration.allowAssigned() && declaration.isPrimitive();
        key = keyOf(declaration);
        startAbove = declaration.startAbove();
        startsAboveItsRows = declaration.startsAboveItsRows();
        if (startAbove >= type.largest()) {
            throw Declaration.mistake(
                    declaration.entity(), "startAbove is " + startAbove + ". It must be below " + type.largest() + ".");
        }

        columns = declaration.keyColumns(sql);
        tables = declaration.entity().getIdentityTables().stream()
                .filter(table -> !table.isSubselect())
                .map(table -> new SegmentIds.Table(
                        table.getName(), declaration.column().getName(), key))
                .toList();
    }

    private static String keyOf(Declaration declaration) {
        try {
            return declaration.key().isEmpty()
                    ? Keys.ofTable(declaration.entity().getTable().getQuotedName())
                    : Keys.check(declaration.key());
        } catch (IllegalArgumentException e) {
            throw Declaration.mistake(declaration.entity(), e.getMessage() + " Name another key in the mapping.");
        }
    }

    @Override
    public String key() {
        return key;
    }

    @Override
    public List<SegmentIds.Table> tables() {
        return tables;
    }

    @Override
    public Map<String, IdFormat> formats() {
        return Map.of();
    }

    @Override
    public Object next(SharedSessionContractImplementor session) {
        return type.box(sequence(session).next());
    }

    @Override
    public Object keepOrNext(SharedSessionContractImplementor session, Object preset) {
        if (zeroIsUnset && ((Number) preset).longValue() == 0) {
            return next(session);
        }
        // The rows are read first, or a kept id would pass for a text column's start value.
        IdSequence sequence = sequence(session);
        String text = preset.toString();
        if (AS_GENERATED.matcher(text).matches() && new BigInteger(text).bitLength() < Long.SIZE) {
            sequence.startAbove(Long.parseLong(text));
        }
        return preset;
    }

    /** Fitted to the id's type and to the tables. */
    IdSequence sequence(SharedSessionContractImplementor session) {
        Object tenant = session.getTenantIdentifierValue();
        IdSequence sequence = tenant == null ? withoutTenant : byTenant.get(tenant);
        return sequence != null ? sequence : adopt(session, tenant);
    }

    private IdSequence adopt(SharedSessionContractImplementor session, @Nullable Object tenant) {
        IdSequence sequence = allocator.get().sequence(key);
        sequence.limitTo(type.largest());
        session.doWork(connection -> {
            for (KeyColumn column : columns) {
                column.adopt(connection, sequence, startsAboveItsRows);
            }
        });
        if (startAbove != Declaration.NO_START) {
            sequence.startAbove(startAbove);
        }
        if (tenant == null) {
            withoutTenant = sequence;
        } else {
            byTenant.put(tenant, sequence);
        }
        return sequence;
    }
}
