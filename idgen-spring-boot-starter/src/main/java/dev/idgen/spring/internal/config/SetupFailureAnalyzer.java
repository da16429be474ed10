package dev.idgen.spring.internal.config;

import dev.idgen.StoreSetupException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Shows a failed start as a problem and a remedy in place of a stack trace. */
public final class SetupFailureAnalyzer extends AbstractFailureAnalyzer<Throwable> {
    @Override
    protected @Nullable FailureAnalysis analyze(Throwable failure, Throwable same) {
        SetupException mistake = findCause(failure, SetupException.class);
        if (mistake != null) {
            return new FailureAnalysis(mistake.problem(), mistake.remedy(), mistake);
        }
        StoreSetupException refusal = findCause(failure, StoreSetupException.class);
        return refusal == null ? null : new FailureAnalysis(refusal.problem(), refusal.remedy(), refusal);
    }
}
