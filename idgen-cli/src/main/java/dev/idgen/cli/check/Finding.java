package dev.idgen.cli.check;

/** Something that the operator should know. If it is about a table, the text follows the table's name. */
record Finding(Level level, String text) {
    enum Level {
        OK,
        /** Fails no check, since a database that follows the guides can have it. */
        NOTE,
        WARNING,
        DANGER
    }
}
