package dev.idgen;

/** Lincheck's specification. Gaps make the ids unpredictable, so each call returns the verdict of {@link Handouts}. */
public final class AlwaysSound {
    public String next() {
        return Handouts.SOUND;
    }

    public String nextFew(int count) {
        return Handouts.SOUND;
    }

    public String skipPast(int value) {
        return Handouts.SOUND;
    }

    public String close() {
        return Handouts.SOUND;
    }

    public void handOver() {}
}
