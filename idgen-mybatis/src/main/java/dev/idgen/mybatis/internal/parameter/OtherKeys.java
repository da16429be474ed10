package dev.idgen.mybatis.internal.parameter;

import dev.idgen.internal.table.IdType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.executor.ExecutorException;
import org.apache.ibatis.executor.keygen.Jdbc3KeyGenerator;
import org.apache.ibatis.executor.keygen.KeyGenerator;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.reflection.MetaObject;
import org.apache.ibatis.type.JdbcType;
import org.apache.ibatis.type.TypeHandler;
import org.jspecify.annotations.Nullable;

/**
 * Copies the database's values into a statement's key properties other than the id. It extends {@code
 * Jdbc3KeyGenerator} because MyBatis asks the driver for generated keys only for that class.
 */
public final class OtherKeys extends Jdbc3KeyGenerator {
    private final KeyProperty id;
    private final KeyGenerator next;
    // After a batch MyBatis calls once per parameter, and all the calls read on in one result.
    private @Nullable Statement reading;
    private @Nullable ResultSet keys;
    private boolean onRow;

    public OtherKeys(KeyProperty id, KeyGenerator next) {
        this.next = next;
        this.id = id;
    }

    @Override
    public void processAfter(Executor executor, MappedStatement statement, Statement jdbc, Object parameter) {
        try {
            if (keys == null || reading != jdbc) {
                reading = jdbc;
                keys = jdbc.getGeneratedKeys();
                // MySQL and SQLite return one number, whatever was asked for.
                onRow = keys.next() && keys.getMetaData().getColumnCount() >= statement.getKeyProperties().length;
            }
            copy(keys, statement, parameter);
            if (!onRow) {
                keys.close();
                keys = null;
            }
        } catch (SQLException e) {
            keys = null;
            throw new ExecutorException("Cannot read the generated keys of " + statement.getId(), e);
        }
        next.processAfter(executor, statement, jdbc, parameter);
    }

    private void copy(ResultSet row, MappedStatement statement, Object parameter) throws SQLException {
        List<KeyProperty> properties = KeyProperty.allOf(statement, false);
        List<List<Object>> owners = new ArrayList<>();
        properties.forEach(property -> owners.add(KeyOwners.find(statement, property, parameter)));
        List<Object> idOwners = owners.get(id.index());
        for (int i = 0; onRow && i < idOwners.size(); i++) {
            Object held =
                    statement.getConfiguration().newMetaObject(idOwners.get(i)).getValue(id.name());
            if (idOwners.size() > 1 && !IdType.same(held, row.getObject(id.index() + 1))) {
                continue; // The database ignored this object's row.
            }
            for (KeyProperty property : properties) {
                if (property.index() != id.index()) {
                    set(statement, owners.get(property.index()).get(i), property, row);
                }
            }
            onRow = row.next();
        }
    }

    private static void set(MappedStatement statement, Object owner, KeyProperty property, ResultSet row)
            throws SQLException {
        int column = property.index() + 1;
        MetaObject object = statement.getConfiguration().newMetaObject(owner);
        JdbcType columnType = JdbcType.forCode(row.getMetaData().getColumnType(column));
        TypeHandler<?> handler = MyBatisVersion.typeHandler(
                statement.getConfiguration(), object.getSetterType(property.name()), columnType);
        object.setValue(property.name(), handler == null ? row.getObject(column) : handler.getResult(row, column));
    }
}
