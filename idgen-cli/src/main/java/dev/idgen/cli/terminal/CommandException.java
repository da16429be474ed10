package dev.idgen.cli.terminal;

/** A refusal or a failure whose message is all that the operator needs. */
public final class CommandException extends RuntimeException {
    public CommandException(String message) {
        super(message);
    }

    public CommandException(String message, Throwable cause) {
        super(message, cause);
    }
}
