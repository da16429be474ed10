package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import java.io.Serializable;
import java.time.Duration;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.Test;

class UpsertTest extends FactoryFixture {
    private final TestDatabase database = use(Engine.H2);
    private final SessionFactory factory = factory(Note.class, Kept.class, Line.class, Receipt.class, Foreign.class);

    @Entity(name = "Note")
    static class Note {
        @Id
        @SegmentId
        Long id;

        String text = "";
    }

    @Entity(name = "Kept")
    static class Kept {
        @Id
        @SegmentId(allowAssigned = true)
        long id;

        String text = "";
    }

    record LineId(String book, Long position) implements Serializable {}

    @Entity(name = "Line")
    @IdClass(LineId.class)
    static class Line {
        @Id
        String book = "a";

        @Id
        @SegmentId
        Long position;

        String text = "";
    }

    @Entity(name = "Receipt")
    static class Receipt {
        @Id
        @SegmentId(format = "R-{000000}")
        String id;

        String text = "";
    }

    @Entity(name = "ForeignNote")
    static class Foreign {
        @Id
        long id;

        String text = "";
    }

    @Test
    void laterIdsAreAboveAnUpsertedOne() {
        assertThat(persist(factory, new Note())).containsExactly(1L);

        upsert(factory, note(2));

        assertThat(persist(factory, new Note())).containsExactly(3L);
    }

    @Test
    void anIdAboveTheCounterMovesIt() {
        persist(factory, new Note());

        upsert(factory, note(50_000));

        assertThat(counter(database, "note")).isGreaterThanOrEqualTo(50_000);
    }

    @Test
    void anUpsertMayComeBeforeTheFirstId() {
        upsert(factory, note(50_000));
        upsert(factory, note(90_000));

        assertCounterReaches(90_000);
        assertThat((Long) persist(factory, new Note()).get(0)).isGreaterThan(90_000);
    }

    @Test
    void anUpsertThatHoldsTheOnlyConnectionGoesAheadAndMovesTheCounter() {
        settings.put("hibernate.hbm2ddl.auto", "none");
        connectThrough("hibernate.connection.datasource", database.pool(1));

        upsert(factory(Note.class), note(50_000));

        assertCounterReaches(50_000);
    }

    /** Before Hibernate 7.2, another thread moves it, and a slow machine's upsert does not wait for that. */
    private void assertCounterReaches(long id) {
        await().atMost(Duration.ofMinutes(1)).ignoreExceptions().until(() -> counter(database, "note") >= id);
    }

    @Test
    void theGeneratedPartOfACompositeIdCounts() {
        persist(factory, new Line());
        Line upserted = new Line();
        upserted.position = 7L;
        Line next = new Line();

        upsert(factory, upserted);
        persist(factory, next);

        assertThat(next.position).isEqualTo(8);
    }

    @Test
    void laterBusinessNumbersAreAboveAnUpsertedOne() {
        persist(factory, new Receipt());
        Receipt upserted = new Receipt();
        upserted.id = "R-000002";

        upsert(factory, upserted);

        assertThat(persist(factory, new Receipt())).containsExactly("R-000003");
    }

    @Test
    void updatingAnotherNodesRowsCostsNoIds() {
        settings.put("hibernate.hbm2ddl.auto", "none");
        SessionFactory other = factory(Note.class);
        persist(factory, new Note());
        long ofOther = (Long) persist(other, new Note()).get(0);

        upsert(factory, note(ofOther));
        upsert(other, note(1));

        assertThat(persist(factory, new Note())).containsExactly(2L);
        assertThat(persist(other, new Note())).containsExactly(ofOther + 1);
    }

    @Test
    void anEntityWithoutAnIdIsRefusedInsteadOfBecomingRowZero() {
        assertThatThrownBy(() -> upsert(factory, new Kept()))
                .hasMessageContainingAll(Kept.class.getName(), "no id yet", "@GeneratedValue");

        assertThat(database.queryLongs("select id from Kept")).isEmpty();
    }

    @Test
    void otherEntitiesAreLeftAlone() {
        upsert(factory, new Foreign());

        assertThat(database.queryLongs("select id from ForeignNote")).containsExactly(0L);
        assertThat(database.queryLong("select count(*) from information_schema.tables where table_name like 'IDGEN%'"))
                .isZero();
    }

    private static void upsert(SessionFactory factory, Object entity) {
        factory.inStatelessTransaction(session -> session.upsert(entity));
    }

    private static Note note(long id) {
        Note note = new Note();
        note.id = id;
        return note;
    }
}
