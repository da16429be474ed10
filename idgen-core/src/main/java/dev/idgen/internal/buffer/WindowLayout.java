package dev.idgen.internal.buffer;

/** The fields of a {@link Window}. The JVM reorders fields within a class, but lays a superclass out first. */
final class WindowLayout {
    private WindowLayout() {}

    abstract static class Bounds {
        final long first;
        final long count;
        final long stride;
        final long countWithoutClockCheck;

        Bounds(long first, long count, long stride, long countWithoutClockCheck) {
            this.first = first;
            this.count = count;
            this.stride = stride;
            this.countWithoutClockCheck = countWithoutClockCheck;
        }
    }

    abstract static class PaddingBefore extends Bounds {
        long b0, b1, b2, b3, b4, b5, b6, b7, b8, b9, b10, b11, b12, b13, b14;

        PaddingBefore(long first, long count, long stride, long countWithoutClockCheck) {
            super(first, count, stride, countWithoutClockCheck);
        }
    }

    abstract static class Atomic extends PaddingBefore {
        volatile long claimed;

        Atomic(long first, long count, long stride, long countWithoutClockCheck) {
            super(first, count, stride, countWithoutClockCheck);
        }
    }

    abstract static class PaddingAfter extends Atomic {
        long a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14;

        PaddingAfter(long first, long count, long stride, long countWithoutClockCheck) {
            super(first, count, stride, countWithoutClockCheck);
        }
    }
}
