package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.SegmentStore.TableCreation;
import dev.idgen.internal.config.Keys;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a store keeps under {@link Keys#TABLE}: when its table was created. A dump carries this record into a table that
 * is younger, which shows the restore to any process. This is stored data, so every later release must read it.
 *
 * <p>The record is changed before the {@link ServerRecord}, and names the generation that the restore calls for. That
 * way all nodes ask for the same generation, and it is not forgotten if the first of them crashes in between.
 *
 * @param generation the least generation that the store must be in
 * @param members those that were seen last, the newest first. Each member of a cluster has a time of its own
 */
public record TableRecord(int generation, List<Member> members) {
    private static final TableRecord BLANK = new TableRecord(0, List.of());

    /** As many as a replication group can have. They must fit into a description. */
    private static final int MOST_MEMBERS = 9;

    private static final Pattern MEMBER = Pattern.compile(" ([0-9a-f]{8})=(\\d{1,12})");
    private static final Pattern FORMAT = Pattern.compile("idgen-table/1 generation=(\\d{1,7})(" + MEMBER + ")*");

    /**
     * One machine's copy of the table.
     *
     * @param hash the start of a hash of the machine's name
     * @param created in epoch seconds, by that machine's clock
     */
    public record Member(String hash, long created) {
        static Member of(TableCreation table) {
            return new Member(
                    Keys.hash(table.member()).substring(0, 8), table.time().getEpochSecond());
        }
    }

    public static TableRecord parse(@Nullable Counter stored, SegmentStore store) {
        if (stored == null) {
            return BLANK;
        }
        MatchResult text = RecordRow.read(stored, FORMAT, Keys.TABLE, store);
        return new TableRecord(
                Integer.parseInt(text.group(1)),
                MEMBER.matcher(stored.description())
                        .results()
                        .map(member -> new Member(member.group(1), Long.parseLong(member.group(2))))
                        .toList());
    }

    /**
     * Brings the stored record up to date with the table that the store has just used, and returns it.
     *
     * @param found the record in a fresh reading
     * @param server the record in the same reading
     */
    static TableRecord update(SegmentStore store, @Nullable Counter found, ServerRecord server, IfMissing ifMissing) {
        Optional<TableCreation> table = store.tableCreation();
        TableRecord read = parse(found, store);
        if (read.on(table, server).equals(read)) {
            return read;
        }
        // If the record has vanished since our reading, a restore may just have emptied the table.
        boolean mayInsert = found == null || ifMissing == IfMissing.CREATE;
        Counter replaced = ifMissing.getAndUpdate(store, Keys.TABLE, stored -> {
            TableRecord current = parse(stored, store);
            TableRecord next = current.on(table, server);
            return next.equals(current) || (stored == null && !mayInsert) ? stored : next.replacing(stored);
        });
        return parse(replaced, store).on(table, server);
    }

    /** What this record must become, now that it has been found in {@code table}. It is equal if nothing must change. */
    public TableRecord on(Optional<TableCreation> table, ServerRecord server) {
        if (table.isEmpty()) {
            return this;
        }
        Member answering = Member.of(table.get());
        if (isOlderThan(table) || (members.isEmpty() && wasLastUsedBefore(table.get(), server))) {
            // The other members have new tables too. They are forgotten, so that one restore makes one leap.
            return new TableRecord(Math.max(generation, server.generation()) + 1, List.of(answering));
        }
        if (members.stream().anyMatch(member -> member.hash.equals(answering.hash))) {
            return this;
        }
        return new TableRecord(
                generation,
                Stream.concat(Stream.of(answering), members.stream())
                        .limit(MOST_MEMBERS)
                        .toList());
    }

    /**
     * Whether {@code table} was created after this record was written. An earlier time does not count, or sessions that
     * read one time differently, as in the hour that the end of summer time repeats, would make each other leap for ever.
     */
    boolean isOlderThan(Optional<TableCreation> table) {
        return table.map(Member::of)
                .filter(now ->
                        members.stream().anyMatch(then -> then.hash.equals(now.hash) && then.created < now.created))
                .isPresent();
    }

    /**
     * The only sign of a dump that was taken before any node wrote this record, as under an earlier release. It compares
     * a node's clock with the server's, which can cost a store that has hardly been used one needless leap.
     */
    private static boolean wasLastUsedBefore(TableCreation table, ServerRecord server) {
        return server.alive() > 0 && server.alive() < table.time().toEpochMilli();
    }

    private Counter replacing(@Nullable Counter stored) {
        String text = members.stream()
                .map(member -> " " + member.hash + "=" + member.created)
                .collect(Collectors.joining("", "idgen-table/1 generation=" + generation, ""));
        return RecordRow.replacing(stored, text);
    }
}
