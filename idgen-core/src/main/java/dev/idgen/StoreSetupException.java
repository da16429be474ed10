package dev.idgen;

import org.jspecify.annotations.Nullable;

/** A failure that no retry can cure, such as a missing table or a wrong password. Callers get it at once. */
public final class StoreSetupException extends IdGenException {
    private final String problem;
    private final String remedy;

    public StoreSetupException(String problem, String remedy, @Nullable Throwable cause) {
        super(problem + " " + remedy, cause);
        this.problem = problem;
        this.remedy = remedy;
    }

    /** What is wrong, in whole sentences. */
    public String problem() {
        return problem;
    }

    /** What an operator should do, in whole sentences. */
    public String remedy() {
        return remedy;
    }
}
