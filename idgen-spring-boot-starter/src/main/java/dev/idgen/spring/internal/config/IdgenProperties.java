package dev.idgen.spring.internal.config;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The {@code idgen.*} properties as Boot binds them. An IDE shows the parameters' descriptions.
 *
 * <p>Times and numbers stay text, so that core reads them as it does without Spring. Boot would take
 * {@code timeout: 5} for five milliseconds, and round {@code step: 1.5}.
 *
 * @param enabled Whether idgen is configured at all.
 * @param timeout How long a caller waits when no id is in memory. Needs its unit.
 * @param firstTimeout How long callers wait for a key's first reservation, which may have to connect and create the
 *     table.
 * @param runway How long the ids in memory should last at the current demand. Longer rides out longer outages, and
 *     leaves larger gaps at a restart.
 * @param checkInterval How often the process looks for rewinds and raised floors.
 * @param application The name under which "idgen status" shows this process. Default: spring.application.name.
 * @param step The fewest ids in a segment.
 * @param maxValue Every key's largest id, such as 9007199254740991 for JavaScript.
 * @param keys Settings for single keys: step, runway, timeout, max-value and start-above.
 * @param formats Business numbers, each with format, zone and step. Each name becomes a FormattedSequence bean.
 * @param stripes Independent stores of which any one is enough. Each has url (JDBC or Redis), username, password, table
 *     or hash. A table alone is one of the application's database.
 */
@ConfigurationProperties(IdgenProperties.PREFIX)
public record IdgenProperties(
        @Nullable Boolean enabled,
        @Nullable String timeout,
        @Nullable String firstTimeout,
        @Nullable String runway,
        @Nullable String checkInterval,
        @Nullable String application,
        @Nullable String step,
        @Nullable String maxValue,
        @DefaultValue Map<String, Key> keys,
        @DefaultValue Map<String, Format> formats,
        @DefaultValue List<Stripe> stripes,
        @DefaultValue Jdbc jdbc,
        @DefaultValue Datasource datasource,
        @DefaultValue Redis redis,
        @DefaultValue Hibernate hibernate,
        @DefaultValue Mybatis mybatis,
        @DefaultValue MybatisPlus mybatisPlus) {

    static final String PREFIX = "idgen";

    public record Key(
            @Nullable String step,
            @Nullable String runway,
            @Nullable String timeout,
            @Nullable String maxValue,
            @Nullable String startAbove) {}

    public record Format(
            @Nullable String format,
            @Nullable String zone,
            @Nullable String step) {}

    public record Stripe(
            @Nullable String url,
            @Nullable String username,
            @Nullable String password,
            @Nullable String table,
            @Nullable String hash) {}

    /**
     * The counter table.
     *
     * @param table The counter table: an unquoted name, with its schema if you like.
     * @param layout Whose counter table it is: idgen's own, or that of an old generator which it shares.
     * @param createTable Whether a missing counter table is created on first use.
     * @param createRows Whether a new key gets a row on first use.
     * @param statementTimeout How long one statement on the counters may take.
     */
    public record Jdbc(
            @Nullable String table,
            @Nullable String layout,
            @Nullable Boolean createTable,
            @Nullable Boolean createRows,
            @Nullable String statementTimeout) {}

    /**
     * A separate database for the counters.
     *
     * @param url JDBC URL of a separate database for the counters. Without it they are in the application's.
     * @param username User of the counters' separate database.
     * @param password Password of the counters' separate database.
     */
    public record Datasource(
            @Nullable String url,
            @Nullable String username,
            @Nullable String password) {}

    /**
     * Counters in Redis.
     *
     * @param url URL of the Redis server that holds the counters, with its login. Without it they are not in Redis.
     * @param hash The Redis key of the hash that holds the counters.
     * @param commandTimeout How long one Redis command may take.
     * @param assumeDurable Vouches that a server which hides its settings never loses or evicts a confirmed write.
     */
    public record Redis(
            @Nullable String url,
            @Nullable String hash,
            @Nullable String commandTimeout,
            @Nullable Boolean assumeDurable) {}

    /**
     * Entities that are not edited.
     *
     * @param replace Which GeneratedValue strategies draw from idgen instead: any of auto, identity, sequence and table.
     * @param includeEntities The only entities whose GeneratedValue is replaced.
     * @param excludeEntities Entities whose GeneratedValue is not replaced.
     */
    public record Hibernate(
            @Nullable List<String> replace,
            @Nullable List<String> includeEntities,
            @Nullable List<String> excludeEntities) {}

    /**
     * The tables of MyBatis and Spring Data JDBC.
     *
     * @param tables Tables to take over although the database could generate their keys. Those that Hibernate fills
     *     from idgen count already.
     * @param excludeTables Tables that MyBatis and Spring Data JDBC write without idgen.
     * @param tableKeys Keys for tables, such as orders_*=orders, so that shards share a counter.
     * @param allowUpserts Whether ids are filled for upserts, after which an object may hold an id that no row has.
     * @param formats Tables whose String ids are business numbers, each with format, zone and step.
     */
    public record Mybatis(
            @Nullable List<String> tables,
            @Nullable List<String> excludeTables,
            @DefaultValue Map<String, String> tableKeys,
            @Nullable Boolean allowUpserts,
            @DefaultValue Map<String, Format> formats) {}

    /**
     * MyBatis-Plus.
     *
     * @param assignId Whether IdType.ASSIGN_ID draws from idgen in place of MyBatis-Plus's snowflake ids.
     */
    public record MybatisPlus(@Nullable Boolean assignId) {}
}
