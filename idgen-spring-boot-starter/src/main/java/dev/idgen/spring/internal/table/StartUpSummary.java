package dev.idgen.spring.internal.table;

import dev.idgen.internal.schema.TableRules;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.SmartLifecycle;

/**
 * Logs the {@link TableSummary} once, and keeps it for the endpoint. It reads the databases on a thread of its own and
 * only warns, since generated mappers are full of statements that nobody calls.
 */
public final class StartUpSummary implements SmartLifecycle {
    private static final Logger log = LoggerFactory.getLogger(StartUpSummary.class);
    private static final Duration LONGEST_STOP = Duration.ofSeconds(5);

    private final NamedTables named;
    private final Databases databases;
    private final Mappers mappers;
    private final ObjectProvider<MappedTables> mapped;
    private final ObjectProvider<RepositoryTables> repositories;

    private volatile @Nullable Thread thread;
    private volatile @Nullable TableSummary summary;
    private volatile boolean running;

    public StartUpSummary(
            NamedTables named,
            Databases databases,
            Mappers mappers,
            ObjectProvider<MappedTables> mapped,
            ObjectProvider<RepositoryTables> repositories) {
        this.named = named;
        this.databases = databases;
        this.mappers = mappers;
        this.mapped = mapped;
        this.repositories = repositories;
    }

    /** Empty for the first moments after the start. */
    public Optional<TableSummary> get() {
        return Optional.ofNullable(summary);
    }

    @Override
    public void start() {
        running = true;
        if (thread == null) {
            Set<String> repositoryTables =
                    repositories.stream().flatMap(RepositoryTables::names).collect(Collectors.toSet());
            TableSurvey survey = new TableSurvey(named, entityTables(), repositoryTables);
            Thread started =
                    new Thread(() -> publish(survey.run(databases.all(), mappers.factories())), "idgen-summary");
            started.setDaemon(true);
            started.start();
            thread = started;
        }
    }

    private Map<String, String> entityTables() {
        Map<String, String> counters = new HashMap<>();
        mapped.ifAvailable(entities -> {
            entities.keysOfTables()
                    .forEach(table -> counters.put(
                            table.getKey().toLowerCase(Locale.ROOT), TableRules.describeKey(table.getValue())));
            entities.formatsOfTables()
                    .forEach(table -> counters.put(
                            table.getKey().toLowerCase(Locale.ROOT), TableRules.describeFormat(table.getValue())));
        });
        return counters;
    }

    private void publish(TableSummary found) {
        if (running) {
            log.atLevel(found.needsAttention() ? Level.WARN : Level.INFO).log("{}", found.text());
        }
        summary = found;
    }

    /** Waits for the thread, so that the pools are not closed under it. An interrupt would close an H2 database. */
    @Override
    public void stop() {
        Thread started = thread;
        try {
            if (started != null) {
                started.join(LONGEST_STOP.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}
