package dev.idgen;

import org.jspecify.annotations.Nullable;

/** A failure that no retry can cure, such as a missing table or a wrong password. Callers get it at once. */
public final class StoreSetupException extends IdGenException {
    private final String problem;
    private final String remedy;
    private final boolean wrongStore;

    public StoreSetupException(String problem, String remedy, @Nullable Throwable cause) {
        this(problem, remedy, cause, false);
    }

    private StoreSetupException(String problem, String remedy, @Nullable Throwable cause, boolean wrongStore) {
        super(problem + " " + remedy, cause);
        this.problem = problem;
        this.remedy = remedy;
        this.wrongStore = wrongStore;
    }

    /** The store is not the one that it was taken for, so the allocator also drops the ids that it holds from it. */
    public static StoreSetupException wrongStore(String problem, String remedy) {
        return new StoreSetupException(problem, remedy, null, true);
    }

    boolean isWrongStore() {
        return wrongStore;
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
