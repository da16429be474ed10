package dev.idgen.hibernate.internal.mapping;

import dev.idgen.hibernate.internal.Reflection;
import dev.idgen.internal.table.KeyColumn.GeneratorQuery;
import java.lang.reflect.Method;
import java.util.List;
import org.hibernate.boot.model.relational.Database;
import org.hibernate.boot.model.relational.QualifiedName;
import org.hibernate.boot.model.relational.QualifiedNameParser;
import org.hibernate.boot.model.relational.SqlStringGenerationContext;
import org.hibernate.dialect.Dialect;
import org.hibernate.generator.Generator;
import org.hibernate.id.enhanced.DatabaseStructure;
import org.hibernate.id.enhanced.Optimizer;
import org.hibernate.id.enhanced.SequenceStyleGenerator;
import org.hibernate.id.enhanced.TableGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The sequence or table in which a replaced generator has counted. A new counter starts above it, so that the ids of
 * deleted rows do not return.
 *
 * @param row where a {@code @TableGenerator} counts; null for any other
 * @param isSequence false for a table, which is also how Hibernate imitates a sequence on MySQL
 * @param idsPerValue at most, with a hi/lo optimizer; 1 with any other, whose values are ids themselves
 */
public record OldGenerator(QualifiedName name, @Nullable GeneratorRow row, boolean isSequence, long idsPerValue) {
    record GeneratorRow(String valueColumn, String nameColumn, String name) {}

    /** Null for an identity column. The generator must have registered its sequence or table with {@code database}. */
    public static @Nullable OldGenerator of(Generator generator, Database database) {
        if (generator instanceof SequenceStyleGenerator sequence) {
            DatabaseStructure stored = sequence.getDatabaseStructure();
            return new OldGenerator(
                    stored.getPhysicalName(), null, stored.isPhysicalSequence(), idsPerValue(sequence.getOptimizer()));
        } else if (generator instanceof TableGenerator table) {
            QualifiedName logical = QualifiedNameParser.INSTANCE.parse(table.getTableName());
            QualifiedName name = database.locateNamespace(logical.getCatalogName(), logical.getSchemaName())
                    .locateTable(logical.getObjectName())
                    .getQualifiedTableName();
            GeneratorRow row =
                    new GeneratorRow(table.getValueColumnName(), table.getSegmentColumnName(), table.getSegmentValue());
            return new OldGenerator(name, row, false, idsPerValue(table.getOptimizer()));
        }
        return null;
    }

    /** The legacy hi/lo optimizer takes one id more than its increment. */
    private static long idsPerValue(Optimizer optimizer) {
        boolean hiLo = optimizer.getIncrementSize() > 1 && !optimizer.applyIncrementSizeToSourceValues();
        return hiLo ? optimizer.getIncrementSize() + 1L : 1;
    }

    GeneratorQuery query(SqlStringGenerationContext sql) {
        String written = sql.format(name);
        if (row != null) {
            // The row holds the last value that was used.
            String next = "select " + row.valueColumn + " + 1 from " + written + " where " + row.nameColumn + " = ?";
            return new GeneratorQuery(next, List.of(row.name), idsPerValue, written);
        }
        // Drawing a value is exact in every database, and needs only the right that the old generator needed.
        String next = isSequence ? selectNextValue(sql.getDialect(), written) : "select next_val from " + written;
        return new GeneratorQuery(next, List.of(), idsPerValue, isSequence ? null : written);
    }

    /** Hibernate 8 has moved {@code SequenceSupport} to another package. */
    private static String selectNextValue(Dialect dialect, String sequence) {
        Method getter = Reflection.REQUIRED.method(Dialect.class.getName(), "getSequenceSupport");
        Object support = Reflection.REQUIRED.invoke(getter, dialect);
        return String.valueOf(Reflection.REQUIRED.call(
                getter.getReturnType().getName(), "getSequenceNextValString", support, sequence));
    }
}
