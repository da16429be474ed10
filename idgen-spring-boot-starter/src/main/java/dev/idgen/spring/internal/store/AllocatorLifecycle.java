package dev.idgen.spring.internal.store;

import dev.idgen.IdAllocator;
import dev.idgen.IdGenException;
import dev.idgen.StoreSetupException;
import dev.idgen.spring.internal.config.SetupException;
import java.util.List;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.core.SpringProperties;

/**
 * Checks the store at start-up if the application uses it, and suspends the allocators while the context is stopped, so
 * that the copies of a checkpoint share no ids. A context that closes is not suspended: beans may draw ids until they
 * are destroyed.
 */
final class AllocatorLifecycle implements SmartLifecycle, ApplicationListener<ContextClosedEvent> {
    private final ApplicationContext context;
    private final List<IdAllocator> allocators;
    private final KnownUse use;
    private volatile boolean startedOnce;
    private volatile boolean running;
    private volatile boolean closing;

    AllocatorLifecycle(ApplicationContext context, List<IdAllocator> allocators, KnownUse use) {
        this.context = context;
        this.allocators = allocators;
        this.use = use;
    }

    @Override
    public void start() {
        if (!startedOnce) {
            if (isRestoredFromRefresh()) {
                allocators.forEach(IdAllocator::suspend);
            }
            if (use.exists()) {
                checkStore();
            }
            startedOnce = true;
        }
        allocators.forEach(IdAllocator::resume);
        running = true;
    }

    /** Spring takes that checkpoint before the first start, so no stop has dropped what initialising beans reserved. */
    private static boolean isRestoredFromRefresh() {
        return DefaultLifecycleProcessor.ON_REFRESH_VALUE.equalsIgnoreCase(
                SpringProperties.getProperty(DefaultLifecycleProcessor.CHECKPOINT_PROPERTY_NAME));
    }

    private void checkStore() {
        try {
            allocators.forEach(IdAllocator::checkStore);
        } catch (StoreSetupException e) {
            throw e;
        } catch (IdGenException e) {
            throw new SetupException(
                    "idgen cannot reach its counters. " + e.getMessage(),
                    "Check that their server is up, and its address.",
                    e);
        }
    }

    @Override
    public void stop() {
        running = false;
        if (!closing) {
            allocators.forEach(IdAllocator::suspend);
        }
    }

    /** Comes before the stop. The events of child contexts arrive here too. */
    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        if (event.getApplicationContext().equals(context)) {
            closing = true;
            allocators.forEach(IdAllocator::resume);
        }
    }

    @Override
    public boolean supportsAsyncExecution() {
        return false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** First to start and last to stop. */
    @Override
    public int getPhase() {
        return Integer.MIN_VALUE;
    }
}
