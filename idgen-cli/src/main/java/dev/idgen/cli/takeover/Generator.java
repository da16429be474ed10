package dev.idgen.cli.takeover;

import java.sql.SQLException;
import java.util.List;

/**
 * What has given the table its ids so far. {@code toString()} names it for the operator.
 *
 * <p>A parameter {@code queue} says whether to wait about a second for the table's lock, which holds up the writers for
 * as long.
 */
interface Generator {
    /** How far it has counted. Once this is at least a hole's ceiling, it draws only ids above the hole. */
    long position() throws SQLException;

    /** How many ids one draw can take. A writer may hold up to so many above the position. */
    long idsPerDraw();

    /** The highest id that a writer may hold while the generator is at {@code position}. */
    default long highestIdAt(long position) {
        return Math.min(position, Long.MAX_VALUE - idsPerDraw()) + idsPerDraw();
    }

    long maxValue();

    /** The sequence's qualified name in SQL; empty for AUTO_INCREMENT. */
    String sequence();

    /**
     * The statements that bring the position to {@code target}. They never lower it, whenever they are run. They also do
     * nothing once it has passed {@code lastSafePosition}, unless the table's rows show every id that it has given.
     */
    List<String> movePast(long target, long lastSafePosition, boolean queue) throws SQLException;

    /** The statements after which the column accepts ids from idgen; none if it does already. */
    default List<String> allowExplicitIds(boolean queue) throws SQLException {
        return List.of();
    }

    /** Statements that change nothing, but fail where {@link #allowExplicitIds} or {@link #movePast} would. */
    List<String> rehearsal(boolean queue) throws SQLException;

    /** Throws if reading alone shows that this user cannot move the generator, or not without harm. */
    default void requireMovable(boolean queue) throws SQLException {}

    /** Whether the statements can make the database roll back a transaction, unless {@link #mustWait} is asked first. */
    default boolean canCauseDeadlock() {
        return false;
    }

    /** Whether {@link #moveByInsert} is worth trying, since the statements could disturb a transaction. */
    default boolean canMoveByInsert() throws SQLException {
        return false;
    }

    /** Tries to bring the position to {@code id} on this server alone, by an INSERT that is rolled back. */
    default void moveByInsert(long id) throws SQLException {}

    /** Whether the statements would disturb an open transaction now, and cannot find that out themselves. */
    default boolean mustWait() throws SQLException {
        return false;
    }
}
