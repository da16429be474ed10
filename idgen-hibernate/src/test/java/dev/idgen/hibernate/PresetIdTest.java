package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.PersistenceException;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.GenericGenerator;
import org.hibernate.annotations.Parameter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"deprecation", "removal"}) // @GenericGenerator
class PresetIdTest extends FactoryFixture {
    private final TestDatabase database = use(Engine.H2);
    private final SessionFactory factory = factory(Order.class, Kept.class, KeptPrimitive.class, KeptText.class);

    @Entity(name = "Kept")
    static class Kept {
        @Id
        @SegmentId(allowAssigned = true)
        Long id;
    }

    @Entity(name = "KeptPrimitive")
    static class KeptPrimitive {
        @Id
        @GeneratedValue(generator = "ids")
        @GenericGenerator(
                name = "ids",
                type = SegmentIdGenerator.class,
                parameters = @Parameter(name = "allowAssigned", value = "true"))
        int id;
    }

    @Entity(name = "KeptText")
    static class KeptText {
        @Id
        @SegmentId(allowAssigned = true)
        String id;
    }

    @Test
    void byDefaultPersistAndMergeRefuseAPresetId() {
        assertThatThrownBy(() -> persist(factory, order(77)))
                .isInstanceOf(PersistenceException.class)
                .hasMessageContaining("etached entity");
        assertThatThrownBy(() -> factory.inTransaction(session -> session.merge(order(77))))
                .isInstanceOf(OptimisticLockException.class);
        assertThat(database.queryLongs("select id from orders")).isEmpty();
    }

    @Test
    void byDefaultAStatelessInsertOverwritesAPresetId() {
        factory.inStatelessTransaction(session -> insert(session, order(77)));

        assertThat(database.queryLongs("select id from orders")).containsExactly(1L);
    }

    @Test
    @Tag("hibernate-6") // 7 has no save.
    void saveOverwritesAPresetIdUnlessItIsAllowed() {
        factory.inTransaction(session -> {
            assertThat(session.save(order(77))).isEqualTo(1L);
            assertThat(session.save(kept(77L))).isEqualTo(77L);
        });
    }

    @Test
    void whenAllowedEveryWayToInsertKeepsAPresetId() {
        persist(factory, kept(10L));
        factory.inTransaction(session -> session.merge(kept(20L)));
        factory.inStatelessTransaction(session -> insert(session, kept(30L)));

        assertThat(database.queryLongs("select id from Kept order by id")).containsExactly(10L, 20L, 30L);
    }

    @Test
    void generatedIdsStayClearOfKeptOnes() {
        assertThat(persist(factory, kept(null), kept(2L), kept(-4L), kept(null)))
                .containsExactly(1L, 2L, -4L, 3L);
        assertThat(persist(factory, text(null), text("2"), text("ABC"), text("0099"), text(null)))
                .containsExactly("1", "2", "ABC", "0099", "3");
    }

    @Test
    void keptIdsDoNotBlockATextColumnThatWasEmptyBeforeThem() {
        persist(factory, text("5"));

        assertThat(persist(factory, text(null))).containsExactly("6");
    }

    @Test
    void zeroAndEmptyTextMeanUnset() {
        KeptPrimitive preset = new KeptPrimitive();
        preset.id = 9;

        assertThat(persist(factory, new KeptPrimitive(), preset, kept(0L), text("")))
                .containsExactly(1, 9, 1L, "1");
    }

    @Entity(name = "StartsAtZero")
    static class StartsAtZero {
        @Id
        @SegmentId
        Long id = 0L;
    }

    /** Spring Data's save merges an entity whose id is not null. */
    @Test
    void mergingTwoEntitiesWithAZeroGivesTwoRows() {
        SessionFactory other = factory(StartsAtZero.class);
        for (int i = 0; i < 2; i++) {
            factory.inTransaction(session -> session.merge(kept(0L)));
            other.inTransaction(session -> session.merge(new StartsAtZero()));
        }

        assertThat(database.queryLongs("select id from Kept order by id")).containsExactly(1L, 2L);
        assertThat(database.queryLongs("select id from StartsAtZero order by id"))
                .containsExactly(1L, 2L);
    }

    @Test
    void aKeptIdMovesTheCounterForOtherNodes() {
        persist(factory, kept(50_000L));

        assertThat(counter(database, "kept")).isGreaterThanOrEqualTo(50_000);
    }

    private static Order order(long id) {
        Order order = new Order();
        order.id = id;
        return order;
    }

    private static Kept kept(Long id) {
        Kept kept = new Kept();
        kept.id = id;
        return kept;
    }

    private static KeptText text(String id) {
        KeptText text = new KeptText();
        text.id = id;
        return text;
    }
}
