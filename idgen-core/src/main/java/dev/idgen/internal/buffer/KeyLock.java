package dev.idgen.internal.buffer;

import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** The lock of one {@link KeyBuffer}. It is no monitor, because a monitor would pin virtual threads. */
final class KeyLock extends ReentrantLock {
    void run(Runnable action) {
        lock();
        try {
            action.run();
        } finally {
            unlock();
        }
    }

    <T> T compute(Supplier<T> query) {
        lock();
        try {
            return query.get();
        } finally {
            unlock();
        }
    }
}
