package dev.idgen.mybatis.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.internal.schema.Column;
import dev.idgen.mybatis.internal.sql.Insert.Conflict;
import dev.idgen.mybatis.internal.sql.Insert.ValueKind;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class InsertParserTest {
    private static final Column ID = new Column("id", "id", 0, Types.BIGINT, false, false, "");

    private static KeySlots slots(String sql, Syntax syntax) {
        ParsedSql parsed = InsertParser.parse(sql, syntax);
        return new KeySlots(parsed, parsed.inserts().get(0).table(), ID);
    }

    /** Adds the keys of the first INSERT. */
    private static String completed(String sql, Syntax syntax) {
        Insert insert = InsertParser.parse(sql, syntax).inserts().get(0);
        KeySlots slots = slots(sql, syntax);
        SqlEditor editor = new SqlEditor(sql);
        for (int row = 0; row < insert.rows().size(); row++) {
            if (slots.isBlank(row)) {
                slots.write(editor, insert, row, row == 0, "?");
            }
        }
        return editor.finish();
    }

    /** Writes a random INSERT and, beside it, the text that adding the key column must give. */
    private static final class Sample {
        final StringBuilder sql = new StringBuilder();
        final StringBuilder completed = new StringBuilder();
        final List<Integer> parametersBeforeRows = new ArrayList<>();
        int parameters;
        private final Random random;
        private final Syntax syntax;

        Sample(long seed, Syntax syntax) {
            this.random = new Random(seed);
            this.syntax = syntax;
            word("insert");
            word("into");
            token(pick(
                    "orders",
                    "shop.orders",
                    "\"Orders\"",
                    "`orders`",
                    "shop . \"orders\"",
                    brackets("[dbo].[orders]", "orders")));
            token("(");
            completed.append("id, ");
            int columns = 1 + random.nextInt(4);
            separated(
                    columns, () -> token(pick("a", "名前", "\"b, id\"", "`c)`", "\"d\"\"?\"", brackets("[e]]?]", "e"))));
            token(")");
            word("values");
            separated(1 + random.nextInt(4), () -> {
                token("(");
                completed.append("?, ");
                parametersBeforeRows.add(parameters);
                separated(columns, () -> expression(0));
                token(")");
            });
            token(pick("", ";", "returning id, a"));
        }

        private void expression(int depth) {
            switch (random.nextInt(depth < 3 ? 5 : 3)) {
                case 0 -> {
                    token("?");
                    parameters++;
                }
                case 1 -> token(pick("12", "null", "1 - -1", "now()"));
                case 2 -> token(string());
                default -> {
                    token(pick("", "concat", "replace", "insert") + "(");
                    separated(1 + random.nextInt(3), () -> expression(depth + 1));
                    token(")");
                }
            }
        }

        private String string() {
            String text = noise();
            String doubled = text.replace("'", "''");
            String escaped = text.replace("\\", "\\\\").replace("'", pick("\\'", "''"));
            return switch (syntax) {
                case MYSQL -> "'" + escaped + "'";
                case POSTGRESQL -> pick("'" + doubled + "'", "E'" + escaped + "'", "$x$" + text + "$x$");
                case H2 -> pick("'" + doubled + "'", "$$" + text + "$$");
                case ORACLE -> pick("'" + doubled + "'", "q'{" + text + "}'");
                case OTHER -> "N'" + doubled + "'";
            };
        }

        private String noise() {
            StringBuilder text = new StringBuilder();
            for (int i = random.nextInt(5); i > 0; i--) {
                text.append(pick("?", ")", "(", ",", "'", "\"", "`", "\\", ";", "--", "#", "[", " on conflict ", "é"));
            }
            return text.toString();
        }

        private String gap() {
            String special =
                    syntax == Syntax.MYSQL ? "#" + noise() + "\n" : syntax.nestsComments() ? "/* /* ? */ ' */" : "\t";
            return pick(" ", " ", "\r\n", "/*+ " + noise() + " */ ", " -- " + noise() + "\r\n", special);
        }

        private void separated(int count, Runnable item) {
            for (int i = 0; i < count; i++) {
                if (i > 0) {
                    token(",");
                }
                item.run();
            }
        }

        private void word(String word) {
            token(pick(word, word.toUpperCase(Locale.ROOT)));
        }

        private void token(String token) {
            String text = gap() + token;
            sql.append(text);
            completed.append(text);
        }

        private String brackets(String bracketed, String plain) {
            return syntax == Syntax.POSTGRESQL ? plain : bracketed;
        }

        private String pick(String... choices) {
            return choices[random.nextInt(choices.length)];
        }
    }

    @ParameterizedTest
    @EnumSource
    void addsTheKeyAndLeavesEverythingElse(Syntax syntax) {
        for (long seed = 0; seed < 1000; seed++) {
            Sample sample = new Sample(seed, syntax);
            String sql = sample.sql.toString();
            ParsedSql parsed = InsertParser.parse(sql, syntax);

            assertThat(parsed.inserts()).as(sql).singleElement().satisfies(insert -> {
                assertThat(insert.table().folded()).isEqualTo("orders");
                assertThat(insert.conflict()).isEqualTo(Conflict.FAIL);
                assertThat(insert.rows()).map(Insert.Row::firstParameter).isEqualTo(sample.parametersBeforeRows);
            });
            assertThat(InsertedTables.mayInclude(sql, table -> table.folded().equals("orders")))
                    .as(sql)
                    .isTrue();
            assertThat(parsed.parameters()).as(sql).isEqualTo(sample.parameters);
            assertThat(completed(sql, syntax)).isEqualTo(sample.completed.toString());
        }
    }

    @ParameterizedTest
    @EnumSource
    void damagedSqlIsEitherNotPlainOrCompletedWithoutLosingText(Syntax syntax) {
        for (long seed = 0; seed < 2000; seed++) {
            Random random = new Random(seed);
            StringBuilder damaged = new Sample(seed, syntax).sql;
            int from = random.nextInt(damaged.length());
            String sql = damaged.delete(from, from + 1 + random.nextInt(seed % 2 == 0 ? 5 : 500))
                    .toString();

            if (!InsertParser.parse(sql, syntax).inserts().isEmpty()) {
                KeySlots slots = slots(sql, syntax);
                if (slots.plain() && slots.kind(0) == ValueKind.OMITTED) {
                    assertThat(completed(sql, syntax).replaceAll("[id?, ]", ""))
                            .isEqualTo(sql.replaceAll("[id?, ]", ""));
                }
            }
        }
    }

    /** At this length a quadratic pass would outlast the suite's time limit, and a recursive one the stack. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "(",
                "/*",
                "$a",
                "$a$ $b",
                "'\\",
                "[",
                "q'",
                "insert into t(",
                "insert ",
                "a.",
                ") values (",
                "),(?"
            })
    void survivesLongRepetitions(String piece) {
        String sql = "insert into t (a) values (" + piece.repeat(500_000 / piece.length());
        for (Syntax syntax : Syntax.values()) {
            assertThat(InsertParser.parse(sql, syntax).inserts().get(0).columns())
                    .containsExactly("a");
        }
        assertThat(InsertedTables.mayInclude(
                        sql + "; insert into u", table -> table.folded().equals("u")))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ?                       | PARAMETER
            ((?))                   | PARAMETER
            ?::numeric(18)          | PARAMETER
            CAST(? AS unsigned int) | PARAMETER
            ? + 1                   | EXPRESSION
            ?::int + 1              | EXPRESSION
            coalesce(?, 1)          | EXPRESSION
            numbers.NEXTVAL         | EXPRESSION
            next value for numbers  | EXPRESSION
            uuid_short()            | EXPRESSION
            (select 1)              | EXPRESSION
            source.id               | COLUMN
            17                      | LITERAL
            'A-17'                  | LITERAL
            ''                      | ZERO
            nullif(?, 0)            | PARAMETER
            nullif(?, 0) + 1        | EXPRESSION
            nullif(?, 7)            | EXPRESSION
            0                       | ZERO
            NULL                    | NULL
            Default                 | DEFAULT
            ? id                    | PARAMETER
            ? is null               | EXPRESSION
            """)
    void tellsWhereAKeyComesFrom(String value, ValueKind kind) {
        assertThat(slots("insert into t (a, ID) values (1, " + value + ")", Syntax.OTHER)
                        .kind(0))
                .isEqualTo(kind);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            insert into t with (tablock) (a) output inserted.id values (?) | insert into t with (tablock) (id, a) output inserted.id values (?, ?)
            insert into t partition (p) (a) values row(1), row(2)          | insert into t partition (p) (id, a) values row(?, 1), row(?, 2)
            insert into t (a) overriding system value values (1)           | insert into t (id, a) overriding system value values (?, 1)
            insert into t (a) select 1 from dual union all select 2        | insert into t (id, a) select ?,  1 from dual union all select ?,  2
            begin insert into t (a) values (1); end;                       | begin insert into t (id, a) values (?, 1); end;
            insert into t (id, a) values (?, 1), (default, 2)              | insert into t (id, a) values (?, 1), (?, 2)
            insert into t (a) values (1); insert into u (a) values (2)     | insert into t (id, a) values (?, 1); insert into u (a) values (2)
            """)
    void completesOtherDialectsForms(String sql, String completed) {
        assertThat(completed(sql, Syntax.OTHER)).isEqualTo(completed);
    }

    @Test
    void rowsThatAreNotWrittenAsTheyStandAreNotPlain() {
        assertThat(List.of(
                        "insert into t (a) values (1) union select 2",
                        "insert into t (a) (select 1)",
                        "insert into t (a) select 1 union select 1",
                        "insert into t (a) select 1 from u",
                        "insert into t (a) select 1 from dual, u",
                        "insert into t (a) select 1 from dual connect by level < 3",
                        "insert into t (a) select x.* from (select 1 union all select 2) x",
                        "insert into t (a) with c as (select 1) select * from c",
                        "insert into t (id, a) overriding user value values (?, 1)",
                        "insert all into t (a) values (1) into t (a) values (2) select 1 from dual",
                        "insert into t values ()"))
                .noneMatch(sql -> slots(sql, Syntax.OTHER).plain());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "create temporary table u (a int, b char(1) default ';'); insert into t (a) values (1)",
                "ALTER TABLE u add b int; create unique index i on u (b); insert into t (a) values (1)",
                "create or replace view v as select replace(a, 'x', 'y') from u; insert into t (a) values (1)"
            })
    void anInsertAfterADefinitionThatHasNoBodyIsFound(String sql) {
        assertThat(InsertParser.parse(sql, Syntax.MYSQL).inserts())
                .extracting(insert -> insert.table().folded())
                .containsExactly("t");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "create procedure p() begin create table u (a int); insert into t (a) values (1); end",
                "create trigger audit after update on u for each row begin insert into t (a) values (1); end",
                "explain insert into t (a) values (1)",
                "update t set a = replace(a, 'insert into t', '')"
            })
    void anInsertThatIsNotRunIsNotFound(String sql) {
        assertThat(InsertParser.parse(sql, Syntax.MYSQL).inserts()).isEmpty();
    }
}
