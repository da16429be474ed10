package dev.idgen;

import org.jspecify.annotations.Nullable;

/** A failure that no retry can cure, such as a missing table or a wrong password. Callers get it at once. */
public final class StoreSetupException extends IdGenException {
    /** What the failure says about the store as a whole. */
    public enum Kind {
        /** The store cannot be used. Ids that it gave earlier are still good. */
        UNUSABLE_STORE,
        /** The store is not the one that it was taken for, so the allocator drops the ids that it holds from it. */
        WRONG_STORE,
        /** The store works, but not for one key. For instance, the key has no counter and none may be made. */
        UNUSABLE_KEY
    }

    private final Kind kind;
    private final String problem;
    private final String remedy;

    public StoreSetupException(String problem, String remedy, @Nullable Throwable cause) {
        this(Kind.UNUSABLE_STORE, problem, remedy, cause);
    }

    public StoreSetupException(Kind kind, String problem, String remedy, @Nullable Throwable cause) {
        super(problem + " " + remedy, cause);
        this.kind = kind;
        this.problem = problem;
        this.remedy = remedy;
    }

    /** A failure of the kind {@link Kind#WRONG_STORE}. */
    public static StoreSetupException wrongStore(String problem, String remedy) {
        return new StoreSetupException(Kind.WRONG_STORE, problem, remedy, null);
    }

    public Kind kind() {
        return kind;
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
