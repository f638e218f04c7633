package dev.firn.client;

import dev.firn.model.Bindings;
import dev.firn.model.LogText;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/**
 * Keeps one value for each name, and creates it at first use. It refuses invalid names, and holds at most
 * {@link #MAX_NAMES}.
 */
final class PerName<T> {
    static final int MAX_NAMES = Bindings.MAX_NAMES;

    private final Map<String, T> byName = new ConcurrentHashMap<>();
    private final ReentrantLock lock = new ReentrantLock();
    private final Function<String, T> factory;
    private boolean closed;

    PerName(Function<String, T> factory) {
        this.factory = factory;
    }

    T get(String name) {
        T known = byName.get(name);
        return known != null ? known : add(name);
    }

    List<T> values() {
        return List.copyOf(byName.values());
    }

    /** Stops accepting new names, and returns the values so that the caller can close them. */
    List<T> close() {
        lock.lock();
        try {
            closed = true;
            return values();
        } finally {
            lock.unlock();
        }
    }

    static IllegalStateException closedError() {
        return new IllegalStateException("This Firn client is closed. Keep it open for as long as IDs are drawn.");
    }

    private T add(String name) {
        if (!Bindings.isName(name)) {
            throw new IllegalArgumentException(
                    "The name is \"%s\". Give 1 to 128 characters, and no control characters."
                            .formatted(LogText.oneLine(name)));
        }
        lock.lock();
        try {
            if (closed) {
                throw closedError();
            }
            if (byName.size() == MAX_NAMES && !byName.containsKey(name)) {
                throw new IllegalArgumentException(
                        "The name \"%s\" is one more than the %d that a client keeps. Use fewer names."
                                .formatted(name, MAX_NAMES));
            }
            return byName.computeIfAbsent(name, factory);
        } finally {
            lock.unlock();
        }
    }
}
