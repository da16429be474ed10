package dev.idgen.spring;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Something in the application's settings or beans that stops start-up. */
final class SetupMistake extends IllegalStateException {
    private final String problem;
    private final String remedy;

    SetupMistake(String problem, String remedy) {
        this(problem, remedy, null);
    }

    SetupMistake(String problem, String remedy, @Nullable Throwable cause) {
        super(problem + " " + remedy, cause);
        this.problem = problem;
        this.remedy = remedy;
    }

    /** Runs code that refuses settings with an {@link IllegalArgumentException}. */
    static <T> T checking(Supplier<T> reader) {
        try {
            return reader.get();
        } catch (IllegalArgumentException e) {
            throw new SetupMistake(String.valueOf(e.getMessage()), "Correct the application's idgen.* properties.", e);
        }
    }

    String problem() {
        return problem;
    }

    String remedy() {
        return remedy;
    }
}
