package dev.idgen.shardingsphere;

import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The logical table {@code orders}: two databases with two tables each, whose keys are AUTO_INCREMENT. Each table has
 * a row, and the highest id is {@link #HIGHEST}. Each database has a replica that lags so far that it has no rows.
 */
final class Shards implements AutoCloseable {

    static final long HIGHEST = 703;

    private final Path directory;
    private final List<TestDatabase> primaries;
    private final List<TestDatabase> replicas;

    Shards(Engine engine, Path directory) {
        this.directory = directory;
        primaries = List.of(newDatabase(engine), newDatabase(engine));
        replicas = List.of(newDatabase(engine), newDatabase(engine));
        primaries.get(0).execute("insert into orders_0 values (4, 4)", "insert into orders_1 values (2, 2)");
        primaries.get(1).execute("insert into orders_0 values (1, 1)", "insert into orders_1 values (703, 3)");
    }

    private static TestDatabase newDatabase(Engine engine) {
        TestDatabase database = engine.newDatabase();
        if (engine == Engine.H2) {
            // ShardingSphere takes H2 for MySQL, and expects names as they were written.
            database = database.withUrl(database.url() + ";MODE=MySQL;DATABASE_TO_UPPER=false");
        }
        String id = engine == Engine.POSTGRESQL ? "bigserial" : "bigint auto_increment";
        for (String table : List.of("orders_0", "orders_1")) {
            database.execute("create table " + table + " (id " + id + " primary key, customer_id bigint)");
        }
        return database;
    }

    /**
     * ShardingSphere's URL.
     *
     * @param column the one that picks the shard
     * @param generatorProps those of an {@code IDGEN} key generator; without any, the table has no generator
     */
    String url(String column, boolean splitReads, String... generatorProps) {
        StringBuilder yaml = new StringBuilder(
                "databaseName: shop_" + UUID.randomUUID().toString().substring(0, 8));
        yaml.append("\ndataSources:\n");
        for (int i = 0; i < 2; i++) {
            yaml.append(dataSource((splitReads ? "primary_" : "ds_") + i, primaries.get(i)));
            yaml.append(splitReads ? dataSource("replica_" + i, replicas.get(i)) : "");
        }
        yaml.append("rules:\n").append(!splitReads ? "" : """
                - !READWRITE_SPLITTING
                  dataSourceGroups:
                    ds_0: {writeDataSourceName: primary_0, readDataSourceNames: [replica_0]}
                    ds_1: {writeDataSourceName: primary_1, readDataSourceNames: [replica_1]}
                """);
        yaml.append("""
                - !SHARDING
                  shardingAlgorithms:
                    database: {type: INLINE, props: {algorithm-expression: "ds_${COLUMN % 2}"}}
                    table: {type: INLINE, props: {algorithm-expression: "orders_${COLUMN.intdiv(2) % 2}"}}
                  tables:
                    orders:
                      actualDataNodes: ds_${0..1}.orders_${0..1}
                      databaseStrategy: {standard: {shardingColumn: COLUMN, shardingAlgorithmName: database}}
                      tableStrategy: {standard: {shardingColumn: COLUMN, shardingAlgorithmName: table}}
                """.replace("COLUMN", column));
        if (generatorProps.length > 0) {
            yaml.append("      keyGenerateStrategy: {column: id, keyGeneratorName: ids}\n");
            yaml.append("  keyGenerators: {ids: {type: IDGEN, props: {" + String.join(", ", generatorProps) + "}}}\n");
        }
        try {
            Path file = Files.writeString(Files.createTempFile(directory, "shards", ".yaml"), yaml);
            return "jdbc:shardingsphere:absolutepath:" + file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Unpooled, because ShardingSphere's driver never closes what it has opened for a URL. */
    private static String dataSource(String name, TestDatabase database) {
        return "  " + name
                + ": {dataSourceClassName: org.springframework.jdbc.datasource.DriverManagerDataSource, url: '"
                + database.url() + "', username: '" + database.user() + "', password: '" + database.password() + "'}\n";
    }

    /** Each physical table's ids, read past ShardingSphere. */
    List<List<Long>> idsByShard() {
        return primaries.stream()
                .flatMap(database ->
                        Stream.of("orders_0", "orders_1").map(table -> database.queryLongs("select id from " + table)))
                .toList();
    }

    List<Long> ids() {
        return idsByShard().stream().flatMap(List::stream).toList();
    }

    boolean hasCounterTable() {
        String query = "select count(*) from INFORMATION_SCHEMA.TABLES where lower(TABLE_NAME) = 'idgen_segment'";
        return primaries.stream().anyMatch(database -> database.queryLong(query) > 0);
    }

    @Override
    public void close() {
        Stream.concat(primaries.stream(), replicas.stream()).forEach(TestDatabase::close);
    }
}
