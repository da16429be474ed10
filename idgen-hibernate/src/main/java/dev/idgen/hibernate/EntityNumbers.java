package dev.idgen.hibernate;

import dev.idgen.FormattedSequence;
import dev.idgen.IdAllocator;
import dev.idgen.IdFormat;
import dev.idgen.internal.config.FormatSettings;
import dev.idgen.internal.table.KeyColumn;
import dev.idgen.internal.table.NumberColumn;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.hibernate.boot.model.relational.SqlStringGenerationContext;
import org.hibernate.engine.spi.SharedSessionContractImplementor;

/** Ids that are business numbers. */
final class EntityNumbers implements IdSource {
    private final FactoryAllocator allocator;
    private final IdFormat format;
    private final Map<String, IdFormat> formats;
    private final Pattern likeGenerated;
    private final KeyColumn column;
    private final Map<Optional<Object>, Tenant> tenants = new ConcurrentHashMap<>();
    // Not passed to the sequence at once: the value of another date would make it drop today's numbers.
    private final Map<String, String> highestKeptByPrefix = new ConcurrentHashMap<>();

    private record Tenant(FormattedSequence numbers, NumberColumn column) {}

    EntityNumbers(Declaration declaration, SqlStringGenerationContext sql, FactoryAllocator allocator) {
        this.allocator = allocator;
        format = formatOf(declaration);
        formats = declaration.entity().getIdentityTables().stream()
                .filter(table -> !table.isSubselect())
                .collect(Collectors.toMap(table -> table.getName(), table -> format, (first, inOtherSchema) -> first));
        String head = format.toString().substring(0, format.toString().indexOf('{'));
        likeGenerated = Pattern.compile(Pattern.quote(head) + ".*[0-9]{" + format.width() + "}");
        column = asOne(declaration.keyColumns(sql));
    }

    private static IdFormat formatOf(Declaration declaration) {
        if (declaration.property().getType().getReturnedClass() != String.class) {
            throw Declaration.mistake(declaration.entity(), "a format needs a String id.");
        }
        if (!declaration.key().isEmpty() || declaration.startAbove() != Declaration.NO_START) {
            throw Declaration.mistake(
                    declaration.entity(),
                    "a format names its own counters and finds their start, so remove key and startAbove.");
        }
        Map<String, Object> settings = new HashMap<>(Map.of("format", declaration.format()));
        if (!declaration.zone().isEmpty()) {
            settings.put("zone", declaration.zone());
        }
        if (declaration.step() != Declaration.NO_STEP) {
            settings.put("step", declaration.step());
        }
        try {
            return FormatSettings.parse("", settings);
        } catch (IllegalArgumentException e) {
            throw Declaration.mistake(declaration.entity(), String.valueOf(e.getMessage()));
        }
    }

    /** With TABLE_PER_CLASS, a number must be above the rows of every table. */
    private static KeyColumn asOne(List<KeyColumn> columns) {
        if (columns.size() == 1) {
            return columns.get(0);
        }
        String union = columns.stream()
                .map(each -> "select " + each.column() + " from " + each.table())
                .collect(Collectors.joining(" union all ", "(", ") ids"));
        return new KeyColumn(union, columns.get(0).column());
    }

    @Override
    public String key() {
        return format.toString().substring(0, format.toString().lastIndexOf('{'));
    }

    @Override
    public List<SegmentIds.Table> tables() {
        return List.of();
    }

    @Override
    public Map<String, IdFormat> formats() {
        return formats;
    }

    @Override
    public Object next(SharedSessionContractImplementor session) {
        Tenant tenant = tenantOf(session);
        while (true) {
            String value = draw(tenant.column(), session);
            String kept = highestKeptByPrefix.get(prefixOf(value));
            if (kept == null || value.compareTo(kept) > 0) {
                return value;
            }
            tenant.numbers().startAbove(kept);
        }
    }

    @Override
    public Object keepOrNext(SharedSessionContractImplementor session, Object preset) {
        String value = preset.toString();
        if (likeGenerated.matcher(value).matches()) {
            highestKeptByPrefix.merge(prefixOf(value), value, BinaryOperator.maxBy(Comparator.naturalOrder()));
        }
        return preset;
    }

    private Tenant tenantOf(SharedSessionContractImplementor session) {
        // Asked outside the map's lock, as FactoryAllocator.get requires.
        IdAllocator ids = allocator.get();
        return tenants.computeIfAbsent(Optional.ofNullable(session.getTenantIdentifierValue()), tenant -> {
            FormattedSequence numbers = ids.formatted(format);
            return new Tenant(numbers, new NumberColumn(column, numbers));
        });
    }

    private static String draw(NumberColumn column, SharedSessionContractImplementor session) {
        try {
            return column.next(1, session.getJdbcCoordinator().getLogicalConnection()::getPhysicalConnection)[0];
        } catch (SQLException e) {
            throw session.getJdbcServices().getSqlExceptionHelper().convert(e, "idgen could not read the existing ids");
        }
    }

    private String prefixOf(String value) {
        return value.substring(0, value.length() - format.width());
    }
}
