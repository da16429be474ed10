package dev.idgen.spring.internal.table;

import dev.idgen.internal.config.Keys;
import dev.idgen.internal.schema.IdRequest;
import dev.idgen.internal.schema.TablePattern;
import dev.idgen.internal.schema.TableRule;
import dev.idgen.internal.schema.TableRules;
import dev.idgen.spring.internal.config.SetupException;
import dev.idgen.spring.internal.config.StarterSettings;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code idgen.mybatis.*} says about tables, without the entities. All names are in lower case. */
public final class NamedTables {
    private final TableRules rules;
    private final IdRequest request;

    public NamedTables(StarterSettings settings) {
        Map<String, String> properties = settings.under(StarterSettings.MYBATIS);
        boolean assignsIds =
                Boolean.TRUE.equals(settings.properties().mybatisPlus().assignId());
        this.rules = SetupException.checking(() -> TableRules.parse(properties));
        this.request = assignsIds ? IdRequest.ASSIGN_ID : IdRequest.GENERATED_KEY;
    }

    TableRules rules() {
        return rules;
    }

    /** The widest way in which an insert of this application can ask for ids. */
    IdRequest request() {
        return request;
    }

    /** The names and patterns in {@code tables}, without their schemas. */
    Set<String> listed() {
        return rules.listed().stream().map(TablePattern::folded).collect(Collectors.toSet());
    }

    /** The keys that {@code table-keys} gives. */
    Set<String> sharedKeys() {
        return rules.keys().stream().map(rule -> Keys.normalize(rule.value())).collect(Collectors.toSet());
    }

    /** Those that either setting names. */
    Set<String> schemas() {
        return Stream.concat(rules.listed().stream(), rules.keys().stream().map(TableRule::tables))
                .flatMap(pattern -> pattern.schema().stream())
                .collect(Collectors.toSet());
    }

    /** Whether the settings put this table on the key: it is listed under that name, or {@code table-keys} maps it. */
    boolean assigns(String table, String key) {
        return mayUse(table, key) && (rules.names(table) || isMapped(table));
    }

    /** Whether the key is the one that the table has if its ids come from idgen at all. */
    boolean mayUse(String table, String key) {
        return takesPlainIds(table) && rules.keyOf(table).equalsIgnoreCase(key);
    }

    /** Whether {@code table-keys} gives the table a key other than its name. */
    boolean isMapped(String table) {
        return takesPlainIds(table) && !rules.keyOf(table).equalsIgnoreCase(table);
    }

    /** Whether the settings say that the key has a table. A pattern does not say so. */
    boolean promisesTable(String key) {
        return sharedKeys().contains(key) || (listed().contains(key) && mayUse(key, key));
    }

    private boolean takesPlainIds(String table) {
        return !rules.excludes(table) && rules.formatOf(table) == null;
    }
}
