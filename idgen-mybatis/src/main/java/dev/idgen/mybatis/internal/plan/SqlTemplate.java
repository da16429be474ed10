package dev.idgen.mybatis.internal.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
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
 * @param samples the SQL for lists of two objects whose properties are all set, with the first and with the last branch
 *     of each {@code <choose>}
 */
record SqlTemplate(List<String> pieces, List<String> samples) {
    private static final Pattern TESTS_FOR_NULL = Pattern.compile("(?:==|\\beq)\\s*null");

    /** Null if the SQL may be anything, as with a provider or {@code ${...}}. */
    static @Nullable SqlTemplate of(MappedStatement statement) {
        SqlSource source = statement.getSqlSource();
        if (isStatic(source)) {
            List<String> sql = List.of(source.getBoundSql(null).getSql());
            return new SqlTemplate(sql, sql);
        } else if (source.getClass() != DynamicSqlSource.class) {
            return null;
        }
        Object root = SystemMetaObject.forObject(source).getValue("rootSqlNode");
        Walk first = new Walk(false, new ArrayList<>());
        List<String> samples = Stream.of(first, new Walk(true, new ArrayList<>()))
                .map(walk -> walk.read(root))
                .distinct()
                .toList();
        boolean mayBeAnything = first.pieces.stream().anyMatch(piece -> piece.contains(Walk.ANYTHING));
        return mayBeAnything ? null : new SqlTemplate(first.pieces, samples);
    }

    private static boolean isStatic(SqlSource source) {
        return source.getClass() == RawSqlSource.class || source.getClass() == StaticSqlSource.class;
    }

    /** One pass over MyBatis's tree of dynamic SQL. It collects the pieces, and returns each node's part of a sample. */
    private record Walk(boolean takesLastBranch, List<String> pieces) {
        static final String ANYTHING = "${";

        String read(@Nullable Object node) {
            if (node == null || node instanceof String) {
                String text = Objects.toString(node, "");
                pieces.add(text);
                return text;
            } else if (node instanceof List<?> nodes) {
                return nodes.stream().map(this::read).collect(Collectors.joining(" "));
            }
            MetaObject fields = SystemMetaObject.forObject(node);
            Function<String, String> part = name -> read(fields.getValue(name));
            // By name, since the versions of MyBatis do not all have the same classes.
            return switch (node.getClass().getName().replace("org.apache.ibatis.scripting.xmltags.", "")) {
                case "StaticTextSqlNode", "TextSqlNode" -> part.apply("text");
                case "MixedSqlNode" -> part.apply("contents");
                case "IfSqlNode" -> unlessForNull(part.apply("contents"), (String) fields.getValue("test"));
                case "TrimSqlNode", "WhereSqlNode", "SetSqlNode" ->
                    String.join(
                            " ",
                            part.apply("prefix"),
                            withoutOuterCommas(part.apply("contents")),
                            part.apply("suffix"));
                case "ForEachSqlNode" ->
                    Stream.of("open", "contents", "separator", "contents", "close")
                            .map(part)
                            .collect(Collectors.joining(" "));
                case "ChooseSqlNode" -> choose((List<?>) fields.getValue("ifSqlNodes"), part.apply("defaultSqlNode"));
                case "VarDeclSqlNode", "XMLScriptBuilder$EmptySqlNode" -> "";
                default -> read(ANYTHING);
            };
        }

        private String choose(List<?> whens, String otherwise) {
            List<String> branches = new ArrayList<>();
            whens.forEach(
                    when -> branches.add(read(SystemMetaObject.forObject(when).getValue("contents"))));
            if (!otherwise.isEmpty() || branches.isEmpty()) {
                branches.add(otherwise);
            }
            return branches.get(takesLastBranch ? branches.size() - 1 : 0);
        }

        private static String unlessForNull(String contents, String test) {
            return TESTS_FOR_NULL.matcher(test).find() ? "" : contents;
        }

        /** In an insert, that is what a {@code <trim>} is for. */
        private static String withoutOuterCommas(String contents) {
            return contents.strip().replaceAll("^,|,$", "");
        }
    }

    /** The samples as MyBatis would render them, with no values. */
    List<BoundSql> render(MappedStatement statement) {
        return isStatic(statement.getSqlSource())
                ? List.of(statement.getSqlSource().getBoundSql(null))
                : samples.stream()
                        .map(sample -> render(sample, statement.getConfiguration()))
                        .toList();
    }

    private static BoundSql render(String sample, Configuration configuration) {
        List<ParameterMapping> mappings = new ArrayList<>();
        GenericTokenParser markers = new GenericTokenParser("#{", "}", expression -> {
            String property = expression.split("[,:]", -1)[0].strip();
            mappings.add(new ParameterMapping.Builder(configuration, property, new IdHandler()).build());
            return "?";
        });
        return new BoundSql(configuration, markers.parse(sample), mappings, null);
    }
}
