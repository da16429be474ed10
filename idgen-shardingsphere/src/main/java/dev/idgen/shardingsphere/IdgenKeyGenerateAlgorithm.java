package dev.idgen.shardingsphere;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.Collection;
import java.util.Objects;
import java.util.Properties;
import org.apache.shardingsphere.infra.algorithm.core.context.AlgorithmSQLContext;
import org.apache.shardingsphere.infra.algorithm.keygen.core.KeyGenerateAlgorithm;
import org.jspecify.annotations.Nullable;

/**
 * ShardingSphere's key generator of type {@code IDGEN}. It gives an id to every row whose INSERT leaves the key out.
 *
 * <p>Its {@code props} are idgen's settings, of which {@code idgen.datasource.url} is required. A table's key is its
 * logical name, unless the property {@code key} names another.
 */
public final class IdgenKeyGenerateAlgorithm implements KeyGenerateAlgorithm {

    /** ShardingSphere never closes a generator. It drops it, for instance when the rules change. */
    private static final Cleaner CLEANER = Cleaner.create(task -> new Thread(task, "idgen-cleaner"));

    private volatile @Nullable LogicalTableIds ids;

    /** For ShardingSphere. */
    public IdgenKeyGenerateAlgorithm() {}

    @Override
    public String getType() {
        return "IDGEN";
    }

    /** Checks the settings and does no I/O, since ShardingSphere also calls it on instances that it throws away. */
    @Override
    public void init(Properties props) {
        LogicalTableIds configured = new LogicalTableIds(props);
        CLEANER.register(this, configured::close);
        ids = configured;
    }

    @Override
    public Collection<Long> generateKeys(AlgorithmSQLContext context, int count) {
        try {
            long[] keys = Objects.requireNonNull(ids, "init was not called").next(context.getTableName(), count);
            return Arrays.stream(keys).boxed().toList();
        } finally {
            Reference.reachabilityFence(this);
        }
    }
}
