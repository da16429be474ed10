package dev.idgen.faults;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;

/** One node's events in the order they were reported. Safe to read while it grows. */
final class Timeline {
    private final List<Event> events = new ArrayList<>();

    synchronized void add(Event event) {
        events.add(event);
    }

    synchronized <T extends Event> List<T> all(Class<T> type) {
        return events.stream().filter(type::isInstance).map(type::cast).toList();
    }

    synchronized <T extends Event> Optional<T> latest(Class<T> type, Predicate<T> wanted) {
        for (int i = events.size() - 1; i >= 0; i--) {
            if (type.isInstance(events.get(i)) && wanted.test(type.cast(events.get(i)))) {
                return Optional.of(type.cast(events.get(i)));
            }
        }
        return Optional.empty();
    }

    Event.Stats stats() {
        return latest(Event.Stats.class, stats -> true).orElse(new Event.Stats(0, 0, 0, 0));
    }

    /** When the node had finished that many polls at {@code store} which began after {@code time} and met no failure. */
    synchronized OptionalLong polledAfter(int store, long time, int polls) {
        boolean polling = false;
        int finished = 0;
        for (Event event : events) {
            if (event instanceof Event.PollBegan poll && poll.store() == store && poll.at() > time) {
                if (polling && ++finished == polls) {
                    return OptionalLong.of(poll.at());
                }
                polling = true;
            } else if (event instanceof Event.StoreFailed failure && failure.store() == store) {
                polling = false;
            }
        }
        return OptionalLong.empty();
    }
}
