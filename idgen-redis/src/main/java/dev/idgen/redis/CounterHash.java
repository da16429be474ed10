package dev.idgen.redis;

import dev.idgen.internal.config.Keys;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The scripts that read and change the hash. Each refuses a replica and says which server ran it, in the same atomic
 * step as its work, since a server can change its role under an open connection.
 */
record CounterHash(String key) {
    /** About as many fields as one request touches, so that no request holds up the server or fills the heap. */
    static final int MOST_FIELDS = 500;

    /** The field that {@link ServerIdentity} keeps. */
    static final String SERVER_FIELD = Keys.OWN_PREFIX + "redis";

    /** No field has the empty name. Deleting it makes a read-only replica refuse, even one that hides its INFO. */
    private static final String PREAMBLE = """
            redis.call('HDEL', KEYS[1], '')
            local info = redis.pcall('INFO', 'replication')
            if type(info) ~= 'string' then info = '' end
            if string.find(info, 'role:slave', 1, true) then
              return redis.error_reply('READONLY The server is a replica, whose writes its master never sees.')
            end
            local replicationId = string.match(info, 'master_replid:(%w+)') or ''
            local function reply(values)
              return {replicationId, redis.call('HGET', KEYS[1], 'SERVER_FIELD') or '', values}
            end
            """.replace("SERVER_FIELD", SERVER_FIELD);

    private static final String COMPARE_AND_SET = PREAMBLE + """
            local found = redis.call('HGET', KEYS[1], ARGV[1]) or ''
            if found == ARGV[2] then
              if ARGV[3] == '' then
                redis.call('HDEL', KEYS[1], ARGV[1])
              else
                redis.call('HSET', KEYS[1], ARGV[1], ARGV[3])
              end
              redis.call('PERSIST', KEYS[1])
            end
            return reply({found})
            """;

    private static final String GET = PREAMBLE + """
            local found = {}
            for i, text in ipairs(redis.call('HMGET', KEYS[1], unpack(ARGV))) do
              if text then
                table.insert(found, ARGV[i])
                table.insert(found, text)
              end
            end
            return reply(found)
            """;

    /** A cursor of another server or run would skip fields, so ours carries the replication id, and starts over. */
    private static final String SCAN = PREAMBLE + """
            local cursor = string.match(ARGV[1], '^' .. replicationId .. ':(%d+)$') or '0'
            local page = redis.call('HSCAN', KEYS[1], cursor, 'MATCH', ARGV[2], 'COUNT', ARGV[3])
            table.insert(page[2], page[1] == '0' and '' or replicationId .. ':' .. page[1])
            return reply(page[2])
            """;

    /**
     * A script's result.
     *
     * @param replicationId changes when the server restarts or is promoted; empty if the server hides it
     * @param serverField the text of {@link #SERVER_FIELD}
     */
    record Reply<T>(String replicationId, String serverField, T value) {}

    /** Some fields, and the cursor of those that follow; null after the last. */
    record Fields(Map<String, String> texts, @Nullable String next) {}

    /** Gives the text that it found, which equals {@code expected} if it made the change. */
    Reply<String> compareAndSet(RedisCommands<String, String> redis, String field, String expected, String text) {
        return run(redis, COMPARE_AND_SET, found -> found.get(0), field, expected, text);
    }

    Reply<Map<String, String>> get(RedisCommands<String, String> redis, List<String> fields) {
        return run(redis, GET, CounterHash::pairs, fields.toArray(String[]::new));
    }

    Reply<Fields> scan(RedisCommands<String, String> redis, String prefix, @Nullable String cursor) {
        String pattern = prefix.replaceAll("[*?\\[\\]\\\\]", "\\\\$0") + "*";
        return run(redis, SCAN, CounterHash::page, cursor == null ? "" : cursor, pattern, String.valueOf(MOST_FIELDS));
    }

    private <T> Reply<T> run(
            RedisCommands<String, String> redis, String script, Function<List<String>, T> reader, String... arguments) {
        List<?> reply = redis.eval(script, ScriptOutputType.MULTI, new String[] {key}, arguments);
        List<String> values =
                ((List<?>) reply.get(2)).stream().map(String.class::cast).toList();
        return new Reply<>((String) reply.get(0), (String) reply.get(1), reader.apply(values));
    }

    private static Fields page(List<String> pairsAndCursor) {
        int last = pairsAndCursor.size() - 1;
        String next = pairsAndCursor.get(last);
        return new Fields(pairs(pairsAndCursor.subList(0, last)), next.isEmpty() ? null : next);
    }

    private static Map<String, String> pairs(List<String> fieldsAndTexts) {
        Map<String, String> texts = new HashMap<>();
        for (int i = 0; i < fieldsAndTexts.size(); i += 2) {
            texts.put(fieldsAndTexts.get(i), fieldsAndTexts.get(i + 1));
        }
        return texts;
    }
}
