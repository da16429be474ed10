package dev.idgen.mybatis;

import dev.idgen.IdAllocator;
import dev.idgen.IdFormat;
import dev.idgen.internal.table.KeyColumn;
import dev.idgen.internal.table.NumberColumn;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Formatted ids. Each date has a counter of its own, so the table is adopted anew for each. */
final class BusinessNumbers implements IdSource {
    private final KeyColumn column;
    private final IdFormat format;
    private final Supplier<IdAllocator> allocator;
    private final AtomicLong adoptions;
    private volatile @Nullable NumberColumn numbers;
    private volatile @Nullable Adoption adoption;

    private record Adoption(String counter, long number) {}

    BusinessNumbers(KeyColumn column, IdFormat format, Supplier<IdAllocator> allocator, AtomicLong adoptions) {
        this.column = column;
        this.format = format;
        this.allocator = allocator;
        this.adoptions = adoptions;
    }

    @Override
    public String key() {
        return format.toString();
    }

    @Override
    public Draw fill(Ids ids, Connection connection) {
        ids.requireText(format);
        long adoptionsBefore = adoptions.get();
        String[] values = next(ids.needed(), connection);
        String counter = values[0].substring(0, values[0].length() - format.width());
        Adoption known = adoption;
        if (known == null || !known.counter.equals(counter)) {
            adoption = new Adoption(counter, adoptions.incrementAndGet());
        }
        ids.fill(values);
        return new Draw(this, counter, adoptionsBefore);
    }

    @Override
    public boolean accepts(Draw draw) {
        Adoption known = adoption;
        return draw.source().equals(this)
                || (known != null && known.counter.equals(draw.counter()) && known.number <= draw.adoptionsBefore());
    }

    @Override
    public void skip(Connection connection) {
        next(1, connection);
    }

    private String[] next(int count, Connection connection) {
        NumberColumn known = numbers;
        if (known == null) {
            // Threads that race here draw from the same counters.
            known = new NumberColumn(column, allocator.get().formatted(format));
            numbers = known;
        }
        try {
            return known.next(count, () -> connection);
        } catch (SQLException e) {
            throw PlainIds.unreadable(column, e);
        }
    }
}
