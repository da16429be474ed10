package dev.idgen.mybatis.internal.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.ibatis.builder.StaticSqlSource;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.ParameterMapping;
import org.apache.ibatis.mapping.SqlSource;
import org.apache.ibatis.parsing.GenericTokenParser;
import org.apache.ibatis.reflection.MetaObject;
import org.apache.ibatis.reflection.SystemMetaObject;
import org.apache.ibatis.scripting.defaults.RawSqlSource;
import org.apache.ibatis.scripting.xmltags.DynamicSqlSource;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * What a statement's SQL is made of, read without a call and without running any of the application's code.
 *
 * @param pieces every text that may become part of the SQL
 * @param sample the SQL if each {@code <if>} and each first {@code <when>} holds, and each list has two elements
 */
record SqlTemplate(List<String> pieces, String sample) {
    /** Null if the SQL may be anything, as with a provider or {@code ${...}}. */
    static @Nullable SqlTemplate of(MappedStatement statement) {
        SqlSource source = statement.getSqlSource();
        if (isStatic(source)) {
            String sql = source.getBoundSql(null).getSql();
            return new SqlTemplate(List.of(sql), sql);
        }
        List<String> pieces = new ArrayList<>();
        String sample = source.getClass() == DynamicSqlSource.class
                ? read(SystemMetaObject.forObject(source).getValue("rootSqlNode"), pieces)
                : null;
        return sample == null ? null : new SqlTemplate(pieces, sample);
    }

    private static boolean isStatic(SqlSource source) {
        return source.getClass() == RawSqlSource.class || source.getClass() == StaticSqlSource.class;
    }

    /** Adds a node's texts to {@code pieces}, and returns its part of the sample; null if that may be anything. */
    private static @Nullable String read(@Nullable Object node, List<String> pieces) {
        if (node == null || node instanceof String) {
            String text = Objects.toString(node, "");
            pieces.add(text);
            return text.contains("${") ? null : text;
        } else if (node instanceof List<?> nodes) {
            List<String> parts = nodes.stream().map(part -> read(part, pieces)).toList();
            return parts.contains(null) ? null : String.join(" ", parts);
        }
        MetaObject fields = SystemMetaObject.forObject(node);
        Function<String, @Nullable String> join =
                names -> read(Stream.of(names.split(" ")).map(fields::getValue).toList(), pieces);
        // By name, since the versions of MyBatis do not all have the same classes.
        return switch (node.getClass().getName().replace("org.apache.ibatis.scripting.xmltags.", "")) {
            case "StaticTextSqlNode", "TextSqlNode" -> join.apply("text");
            case "MixedSqlNode", "IfSqlNode" -> join.apply("contents");
            case "TrimSqlNode", "WhereSqlNode", "SetSqlNode" -> join.apply("prefix contents suffix");
            case "ForEachSqlNode" -> join.apply("open contents separator contents close");
            case "ChooseSqlNode" -> {
                List<?> branches = (List<?>) fields.getValue("ifSqlNodes");
                String all = join.apply("ifSqlNodes defaultSqlNode");
                yield all == null || branches.isEmpty() ? all : read(branches.get(0), pieces);
            }
            case "VarDeclSqlNode", "XMLScriptBuilder$EmptySqlNode" -> "";
            default -> null;
        };
    }

    /** The sample as MyBatis would render it, with no values. */
    BoundSql render(MappedStatement statement) {
        if (isStatic(statement.getSqlSource())) {
            return statement.getSqlSource().getBoundSql(null);
        }
        Configuration configuration = statement.getConfiguration();
        List<ParameterMapping> mappings = new ArrayList<>();
        GenericTokenParser markers = new GenericTokenParser("#{", "}", expression -> {
            String property = expression.split("[,:]", -1)[0].strip();
            mappings.add(new ParameterMapping.Builder(configuration, property, new IdHandler()).build());
            return "?";
        });
        return new BoundSql(configuration, markers.parse(sample), mappings, null);
    }
}
