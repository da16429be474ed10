package dev.idgen.faults;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * Every id that one thread drew, as {@link Run}s in a mapped file. The open run grows in place with each call, so
 * {@code kill -9} loses nothing that was recorded.
 */
final class Journal {
    /** Sparse, so only what is written takes room. */
    private static final long BYTES = 1L << 28;

    private static final int CALL_BEGAN = 0;
    private static final long NO_CALL = 0;
    private static final int HEADER = 1;

    private static final int FIRST = 0;
    private static final int COUNT = 1;
    private static final int BEGAN = 2;
    private static final int LAST_BEGAN = 3;
    private static final int ENDED = 4;
    private static final int RUN = 5;

    private final LongBuffer file;
    private final int stride;
    private int run = HEADER - RUN;
    private long count;
    private long expected;

    /** @param unfinishedCall when the call began that had not returned by the end of the process */
    record Contents(String key, List<Run> runs, OptionalLong unfinishedCall) {}

    private Journal(FileChannel channel, int stride) throws IOException {
        try (channel) {
            this.file = channel.map(FileChannel.MapMode.READ_WRITE, 0, BYTES)
                    .order(ByteOrder.nativeOrder())
                    .asLongBuffer();
        }
        this.stride = stride;
    }

    static Journal create(Path path, int stride) throws IOException {
        return new Journal(FileChannel.open(path, CREATE_NEW, READ, WRITE), stride);
    }

    static Contents read(Path path, String key, int stride) throws IOException {
        LongBuffer file = new Journal(FileChannel.open(path, READ, WRITE), stride).file;
        List<Run> runs = new ArrayList<>();
        for (int at = HEADER; at + RUN <= file.limit() && file.get(at + COUNT) > 0; at += RUN) {
            runs.add(new Run(
                    file.get(at + FIRST),
                    file.get(at + COUNT),
                    stride,
                    file.get(at + BEGAN),
                    file.get(at + LAST_BEGAN),
                    file.get(at + ENDED)));
        }
        long began = file.get(CALL_BEGAN);
        return new Contents(key, runs, began == NO_CALL ? OptionalLong.empty() : OptionalLong.of(began));
    }

    /** A call that never returns must leave a trace too. */
    void calling(long since) {
        file.put(CALL_BEGAN, since);
        VarHandle.storeStoreFence();
    }

    /** Also ends the open run, so that no run spans a pause. */
    void resting() {
        file.put(CALL_BEGAN, NO_CALL);
        count = 0;
    }

    void add(long id, long began, long ended) {
        add(id, 1, began, ended);
    }

    void add(long[] ids, long began, long ended) {
        int from = 0;
        for (int i = 1; i <= ids.length; i++) {
            if (i == ids.length || ids[i] != ids[i - 1] + stride) {
                add(ids[from], i - from, began, ended);
                from = i;
            }
        }
    }

    private void add(long first, long ids, long began, long ended) {
        if (count == 0 || first != expected) {
            run += RUN;
            count = 0;
            file.put(run + FIRST, first).put(run + BEGAN, began);
        }
        file.put(run + LAST_BEGAN, began).put(run + ENDED, ended);
        count += ids;
        expected = first + ids * stride;
        // The count goes last, so that a run is whole wherever the process dies.
        VarHandle.storeStoreFence();
        file.put(run + COUNT, count);
    }
}
