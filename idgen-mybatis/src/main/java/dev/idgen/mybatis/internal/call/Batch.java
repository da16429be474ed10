package dev.idgen.mybatis.internal.call;

import dev.idgen.mybatis.internal.plan.MapperStatement;
import dev.idgen.mybatis.internal.plan.StatementCopies;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.ibatis.executor.BatchResult;
import org.apache.ibatis.mapping.MappedStatement;
import org.jspecify.annotations.Nullable;

/**
 * The calls that wait in a session's batch executor.
 *
 * <p>idgen may split what MyBatis would have sent as one JDBC batch, as when only later upserts need a guard. Callers
 * such as Spring Batch count the results, so the results are joined again.
 */
final class Batch {
    /** The calls that have the same statement and, but for idgen's changes, the same SQL as the call before. */
    private final BitSet repeats = new BitSet();

    private int calls;
    private @Nullable MapperStatement lastStatement;
    private String lastSql = "";

    int size() {
        return calls;
    }

    void add(MapperStatement statement, String sql) {
        repeats.set(calls++, statement == lastStatement && sql.equals(lastSql));
        lastStatement = statement;
        lastSql = sql;
    }

    /** For a call that idgen has not touched. */
    void addUntouched() {
        calls++;
        lastStatement = null;
    }

    /** The update count of each call. Empty if some were flushed unseen. */
    int[] countsIn(List<BatchResult> flushed) {
        int[] counts = flushed.stream()
                .flatMapToInt(result -> IntStream.of(result.getUpdateCounts()))
                .toArray();
        return counts.length < calls ? new int[0] : Arrays.copyOfRange(counts, counts.length - calls, counts.length);
    }

    /** The results as they would be without idgen: one for each run of equal calls, with the mapper's own statement. */
    List<BatchResult> asWithoutIdgen(List<BatchResult> flushed) {
        List<BatchResult> results = new ArrayList<>();
        // The executor may still have held earlier calls, after a query that the cache has answered.
        int call = calls
                - flushed.stream()
                        .mapToInt(result -> result.getParameterObjects().size())
                        .sum();
        for (int from = 0; from < flushed.size(); ) {
            int to = from;
            do {
                call += flushed.get(to++).getParameterObjects().size();
            } while (to < flushed.size() && call > 0 && repeats.get(call));
            results.add(join(flushed.subList(from, to)));
            from = to;
        }
        return results;
    }

    private static BatchResult join(List<BatchResult> parts) {
        BatchResult first = parts.get(0);
        MappedStatement original = StatementCopies.originalOf(first.getMappedStatement());
        if (parts.size() == 1 && original == first.getMappedStatement()) {
            return first;
        }
        BatchResult whole = new BatchResult(original, first.getSql());
        parts.forEach(part -> whole.getParameterObjects().addAll(part.getParameterObjects()));
        whole.setUpdateCounts(parts.stream()
                .flatMapToInt(part -> IntStream.of(part.getUpdateCounts()))
                .toArray());
        return whole;
    }
}
