package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdAllocator;
import dev.idgen.hibernate.Unedited.ByAuto;
import dev.idgen.hibernate.Unedited.ByGetter;
import dev.idgen.hibernate.Unedited.ByIdentity;
import dev.idgen.hibernate.Unedited.ByNative;
import dev.idgen.hibernate.Unedited.BySequence;
import dev.idgen.hibernate.Unedited.ByTable;
import dev.idgen.hibernate.Unedited.ByUuid;
import dev.idgen.hibernate.Unedited.Child;
import dev.idgen.hibernate.Unedited.Contract;
import dev.idgen.hibernate.Unedited.Custom;
import dev.idgen.hibernate.Unedited.Detail;
import dev.idgen.hibernate.Unedited.Fraction;
import dev.idgen.hibernate.Unedited.Generic;
import dev.idgen.hibernate.Unedited.InXml;
import dev.idgen.hibernate.Unedited.LateSequence;
import dev.idgen.hibernate.Unedited.LateTable;
import dev.idgen.hibernate.Unedited.Line;
import dev.idgen.hibernate.Unedited.OwnInsert;
import dev.idgen.hibernate.Unedited.Revision;
import dev.idgen.hibernate.Unedited.Small;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.EngineSource;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import java.io.StringWriter;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.GenericGenerator;
import org.hibernate.annotations.Parameter;
import org.hibernate.boot.MetadataSources;
import org.hibernate.boot.model.naming.CamelCaseToUnderscoresNamingStrategy;
import org.hibernate.envers.AuditReaderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReplaceTest extends FactoryFixture {
    private static final String REPLACE = "idgen.hibernate.replace";
    private static final String INCLUDE = "idgen.hibernate.include-entities";
    private static final String EXCLUDE = "idgen.hibernate.exclude-entities";
    private static final Class<?>[] EACH_STRATEGY = {ByAuto.class, ByIdentity.class, BySequence.class, ByTable.class};

    private final TestDatabase h2 = use(Engine.H2);

    @BeforeEach
    void replaceAll() {
        settings.put(REPLACE, "auto, identity, sequence, table");
    }

    @OnServers
    void everyStrategyGetsItsIdsFromIdgen(Engine engine) {
        use(engine);
        List.of("byauto", "byidentity", "bysequence", "bytable", "bygetter").forEach(this::startAbove700);

        SessionFactory factory =
                factory(ByAuto.class, ByIdentity.class, Child.class, BySequence.class, ByTable.class, ByGetter.class);

        assertThat(persist(
                        factory,
                        new ByAuto(),
                        new ByIdentity(),
                        new Child(),
                        new BySequence(),
                        new ByTable(),
                        new ByGetter()))
                .containsExactly(701L, 701L, 702L, 701, 701L, 701L);
    }

    @OnServers
    @Tag("hibernate-6-and-7") // In 8, @GenericGenerator has no strategy.
    void theNativeGeneratorIsReplaced(Engine engine) {
        use(engine);
        startAbove700("bynative");

        assertThat(persist(factory(ByNative.class), new ByNative())).containsExactly(701L);
    }

    @ParameterizedTest
    @CsvSource({"auto, byauto", "IDENTITY, byidentity", "' Sequence, ', bysequence", "[table], bytable", "none,", "'',"
    })
    void onlyTheNamedStrategyIsReplaced(String strategy, String key) {
        settings.put(REPLACE, strategy);

        assertThat(keys(factory(EACH_STRATEGY))).isEqualTo(key == null ? List.of() : List.of(key));
    }

    @Test
    void nothingIsReplacedByDefault() {
        settings.remove(REPLACE);

        assertThat(keys(factory(EACH_STRATEGY))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "auto"})
    void anInitialValueGivesTheSameFirstId(String strategy) {
        settings.put(REPLACE, strategy);
        SessionFactory factory = factory(LateSequence.class, LateTable.class);

        assertThat(persist(factory, new LateSequence(), new LateTable())).containsExactly(5000L, 5001L);
        assertThat(keys(factory)).hasSize(strategy.equals("none") ? 0 : 2);
    }

    @ParameterizedTest
    @MethodSource("optimizers")
    void theIdsOfDeletedRowsDoNotReturn(Engine engine, String optimizer) {
        use(engine);
        settings.put("hibernate.id.optimizer.pooled.preferred", optimizer);
        settings.put("hibernate.physical_naming_strategy", CamelCaseToUnderscoresNamingStrategy.class.getName());
        settings.remove(REPLACE);
        SessionFactory old = factory(BySequence.class, ByTable.class, LateTable.class);
        Supplier<Object[]> entities = () -> new Object[] {new BySequence(), new ByTable(), new LateTable()};
        List<Object> deleted = old.fromTransaction(session -> {
            List<Object> last = List.of();
            for (int i = 0; i < 99; i++) {
                List<Object> round = List.of(entities.get());
                round.forEach(session::persist);
                last = round.stream().map(session::getIdentifier).toList();
                session.clear();
            }
            return last;
        });

        replaceAll();
        settings.put("hibernate.hbm2ddl.auto", "none");
        List<Object> ids = persist(factory(BySequence.class, ByTable.class, LateTable.class), entities.get());

        for (int i = 0; i < ids.size(); i++) {
            long last = ((Number) deleted.get(i)).longValue();
            assertThat(((Number) ids.get(i)).longValue()).isBetween(last + 1, last + last / 20 + 150);
        }
    }

    static Stream<Arguments> optimizers() {
        return Stream.concat(
                servers()
                        .filter(Engine::isInThisTier)
                        .map(engine -> Arguments.of(engine, engine == Engine.MARIADB ? "pooled" : "pooled-lo")),
                Stream.of("pooled", "pooled-lo", "hilo", "legacy-hilo").map(name -> Arguments.of(Engine.H2, name)));
    }

    @FullTier
    @ParameterizedTest
    @CsvSource({"POSTGRESQL, alter sequence numbers restart with 121, 121", "MARIADB, select nextval(numbers), 51"})
    void aSequenceThatWasRestartedOrHasACacheIsReadExactly(Engine engine, String sql, int next) {
        createTables(
                use(engine),
                "create table BySequence (id smallint primary key)",
                "create sequence numbers increment by 50",
                sql);

        assertThat(persist(factory(BySequence.class), new BySequence())).containsExactly(next);
    }

    @OnServers
    void theOldSequencesMayHaveBeenDropped(Engine engine) {
        createTables(
                use(engine),
                "create table BySequence (id int primary key)",
                "create table ByTable (id bigint primary key)");
        settings.put("hibernate.id.sequence.increment_size_mismatch_strategy", "none");
        SessionFactory factory = factory(BySequence.class, ByTable.class);

        String log = logOf(() ->
                assertThat(persist(factory, new BySequence(), new ByTable())).containsExactly(1, 1L));

        assertThat(log).doesNotContain("Cannot read");
    }

    @Test
    void idsThatAreIdgensAlreadyKeepTheirKeys() {
        SessionFactory factory = factory(Order.class, Edited.class);

        assertThat(persist(factory, new Order(), new Edited())).containsExactly(1L, 1L);
        assertThat(keys(factory)).containsExactly("mine", "orders");
    }

    @Test
    void itWorksUnderJpasGlobalGeneratorNames() {
        settings.put("hibernate.jpa.compliance.global_id_generators", "true");

        assertThat(keys(factory(EACH_STRATEGY))).containsExactly("byauto", "byidentity", "bysequence", "bytable");
    }

    @Test
    void formerIdentityEntitiesAreBatched() {
        settings.put("hibernate.jdbc.batch_size", "50");
        settings.put("hibernate.generate_statistics", "true");
        SessionFactory factory = factory(ByIdentity.class);

        persist(factory, new ByIdentity(), new ByIdentity(), new ByIdentity());

        assertThat(factory.getStatistics().getPrepareStatementCount()).isEqualTo(1);
        assertThat(h2.queryLongs("select id from ByIdentity")).containsExactly(1L, 2L, 3L);
    }

    @Test
    void theGeneratedSchemaStaysTheSame() {
        String replaced = schema();
        settings.remove(REPLACE);

        assertThat(replaced).contains("as identity", "create sequence numbers", "hibernate_sequences");
        assertThat(replaced.lines())
                .containsExactlyInAnyOrderElementsOf(schema().lines().toList());
    }

    @Test
    void inheritedAndCompositeIdsAreReplacedAndCopiedOnesAreNot() {
        List.of("generic", "line").forEach(this::startAbove700);
        SessionFactory factory = factory(Generic.class, Detail.class, Line.class);
        Line line = new Line();
        Detail detail = new Detail();
        detail.owner = new Generic();

        persist(factory, new Generic(), detail.owner, detail, line);

        assertThat(List.of(detail.owner.id, detail.id, line.id)).containsExactly(702L, 702L, 701L);
        assertThat(keys(factory)).containsExactly("generic", "line");
    }

    @ParameterizedTest
    @CsvSource({"auto, in_xml, 701, 1", "identity, bysequence, 1, 701"})
    void ormXmlDeclaresAndOverridesStrategies(String strategy, String key, long declared, int overridden) {
        settings.put(REPLACE, strategy);
        startAbove700(key);

        SessionFactory factory = closedLater(new MetadataSources(registry())
                .addResource("replace-orm.xml")
                .buildMetadata()
                .buildSessionFactory());

        assertThat(keys(factory)).containsExactly(key);
        assertThat(persist(factory, new InXml(), new BySequence())).containsExactly(declared, overridden);
    }

    @Test
    void uuidsAndCustomGeneratorsStay() {
        SessionFactory factory = factory(ByUuid.class, Custom.class);
        ByUuid uuid = new ByUuid();

        assertThat(persist(factory, new Custom(), uuid)).containsExactly(-1L, uuid.id);
        assertThat(keys(factory)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("hibernate-6-and-7") // The run on 8 has hibernate-core alone.
    void enversKeepsItsRevisionNumbers(boolean ownRevisionEntity) {
        settings.put("hibernate.integration.envers.enabled", "true");
        startAbove700("contract");
        SessionFactory factory = ownRevisionEntity ? factory(Contract.class, Revision.class) : factory(Contract.class);

        assertThat(persist(factory, new Contract())).containsExactly(701L);

        List<Number> revisions = factory.fromTransaction(
                session -> AuditReaderFactory.get(session).getRevisions(Contract.class, 701L));
        assertThat(revisions).extracting(Number::intValue).containsExactly(1);
        assertThat(keys(factory)).containsExactly("contract");
    }

    @Test
    void excludingWinsOverIncluding() {
        settings.put(INCLUDE, List.of("ByAuto", ByTable.class.getName(), "BySequence"));
        settings.put(EXCLUDE, BySequence.class.getCanonicalName());

        assertThat(keys(factory(EACH_STRATEGY))).containsExactly("byauto", "bytable");
    }

    @Test
    void factoriesShareOneAllocatorAndOneListOfClassNames() {
        settings.put("idgen.allocator", closedLater(IdAllocator.create(JdbcSegmentStore.create(h2.unpooled()))));
        settings.put(INCLUDE, ByAuto.class.getName() + "," + ByIdentity.class.getName());

        assertThat(SegmentIds.of(factory(ByAuto.class, ByTable.class)).tables())
                .containsExactly(new SegmentIds.Table("ByAuto", "id", "byauto"));
        assertThat(keys(factory(ByIdentity.class))).containsExactly("byidentity");
        assertThat(keys(factory(BySequence.class))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "replace, identiy, 'auto, identity, sequence and table'",
        "replace, uuid, 'auto, identity, sequence and table'",
        "include-entities, ByIdentiy, no entity of this factory",
        "exclude-entities, dev.idgen.hibernate.Ordr, no entity of this factory",
        "exclude-entities, java.lang.String, no entity of this factory",
        "exclude-entities, dev.idgen.*, wildcards",
        "exclude-entities, Child, root of its hierarchy",
        "include-entities, ByUuid, never replaced",
        "exclude, Child, Unknown setting"
    })
    void aWrongSettingStopsStartUp(String name, String value, String hint) {
        settings.put("idgen.hibernate." + name, value);

        assertThatThrownBy(() -> factory(ByIdentity.class, Child.class, ByUuid.class))
                .hasMessageContainingAll("idgen.hibernate." + name, hint);
    }

    @Test
    void includingNeedsAStrategyOrAnExplicitNone() {
        settings.put(INCLUDE, "ByAuto");
        settings.remove(REPLACE);
        assertThatThrownBy(() -> factory(ByAuto.class)).hasMessageContainingAll(INCLUDE, REPLACE);

        settings.put(REPLACE, "none");
        assertThat(keys(factory(ByAuto.class))).isEmpty();
    }

    @Test
    void aShortIsReplacedAndAnUnsupportedTypeIsNamed() {
        assertThat(keys(factory(Small.class))).containsExactly("small");
        assertThat(persist(factory(Small.class), new Small())).containsExactly((short) 1);
        assertThatThrownBy(() -> factory(Fraction.class)).hasMessageContainingAll("Fraction", "Double", EXCLUDE);
    }

    @Test
    void anIdentityWithItsOwnInsertIsLeftAlone() {
        SessionFactory factory = factory(OwnInsert.class);

        assertThat(keys(factory)).isEmpty();
        assertThat(persist(factory, new OwnInsert())).containsExactly(1L);

        settings.put(INCLUDE, "OwnInsert");
        assertThatThrownBy(() -> factory(OwnInsert.class)).hasMessageContainingAll("OwnInsert", "@SQLInsert");
    }

    @ParameterizedTest
    @EngineSource({Engine.POSTGRESQL, Engine.H2})
    void aGeneratedAlwaysColumnStopsStartUpWithTheFix(Engine engine) {
        TestDatabase database = use(engine);
        settings.put("hibernate.default_schema", "shop");
        createTables(
                database,
                "create schema shop",
                "create table shop.ByIdentity (id bigint generated always as identity primary key, note varchar(9))");
        String fix = "alter table shop.ByIdentity alter column id set generated by default";

        assertThatThrownBy(() -> factory(ByIdentity.class)).hasMessageContainingAll("GENERATED ALWAYS", fix);

        database.execute(fix);
        assertThat(persist(factory(ByIdentity.class), new ByIdentity())).containsExactly(1L);
    }

    @FullTier
    @Test
    void aGeneratedAlwaysColumnIsFoundInTheConnectionsOwnSchema() {
        createTables(use(Engine.POSTGRESQL), "create table ByIdentity (id bigint generated always as identity)");

        assertThatThrownBy(() -> factory(ByIdentity.class)).hasMessageContaining("GENERATED ALWAYS");
    }

    @Entity(name = "Edited")
    @SuppressWarnings({"deprecation", "removal"}) // @GenericGenerator
    static class Edited {
        @Id
        @GeneratedValue(generator = "ids")
        @GenericGenerator(
                name = "ids",
                type = SegmentIdGenerator.class,
                parameters = @Parameter(name = "key", value = "mine"))
        Long id;
    }

    private void startAbove700(String key) {
        settings.put("idgen.keys." + key + ".start-above", "700");
    }

    private String schema() {
        StringWriter script = new StringWriter();
        settings.remove("hibernate.hbm2ddl.auto");
        settings.put("jakarta.persistence.schema-generation.scripts.action", "create");
        settings.put("jakarta.persistence.schema-generation.scripts.create-target", script);
        factory(EACH_STRATEGY);
        return script.toString();
    }

    private static List<String> keys(SessionFactory factory) {
        return SegmentIds.of(factory).tables().stream()
                .map(SegmentIds.Table::key)
                .sorted()
                .toList();
    }
}
