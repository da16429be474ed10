package dev.idgen.spring.internal.config;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Something in the application's settings or beans that stops start-up. */
public final class SetupException extends IllegalStateException {
    private final String problem;
    private final String remedy;

    public SetupException(String problem, String remedy) {
        this(problem, remedy, null);
    }

    public SetupException(String problem, String remedy, @Nullable Throwable cause) {
        super(problem + " " + remedy, cause);
        this.problem = problem;
        this.remedy = remedy;
    }

    /** Runs code that refuses settings with an {@link IllegalArgumentException}. */
    public static <T> T checking(Supplier<T> reader) {
        try {
            return reader.get();
        } catch (IllegalArgumentException e) {
            throw new SetupException(
                    String.valueOf(e.getMessage()), "Correct the application's idgen.* properties.", e);
        }
    }

    String problem() {
        return problem;
    }

    String remedy() {
        return remedy;
    }
}
