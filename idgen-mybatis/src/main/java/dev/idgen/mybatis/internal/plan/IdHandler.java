package dev.idgen.mybatis.internal.plan;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.ibatis.type.JdbcType;
import org.apache.ibatis.type.ObjectTypeHandler;

/** Binds a fresh id, or for a guard, a list of them. */
public class IdHandler extends ObjectTypeHandler {
    @Override
    public void setParameter(PreparedStatement jdbc, int index, Object id, JdbcType type) throws SQLException {
        if (id instanceof Number number) {
            jdbc.setLong(index, number.longValue());
        } else if (id instanceof List<?> ids) {
            jdbc.setString(index, ids.stream().map(String::valueOf).collect(Collectors.joining(",", ",", ",")));
        } else {
            jdbc.setString(index, id.toString());
        }
    }
}
