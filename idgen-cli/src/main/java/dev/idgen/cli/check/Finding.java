package dev.idgen.cli.check;

/** Something about a table that its operator should know. The text follows the table's name. */
record Finding(Level level, String text) {
    enum Level {
        OK,
        WARNING,
        DANGER
    }
}
