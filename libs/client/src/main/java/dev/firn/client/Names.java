package dev.firn.client;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.regex.Pattern;

/** What a client keeps for each name. Only a valid name gets in. */
final class Names<T> {
    static final int MAX_NAMES = 1_024;
    static final String SYNTAX = "^[^\\p{Cc}\\p{Cs}\\x{FFFD}]{1,128}$";

    private static final Pattern NAME = Pattern.compile(SYNTAX);

    private final Map<String, T> byName = new ConcurrentHashMap<>();
    private final ReentrantLock lock = new ReentrantLock();
    private final Function<String, T> factory;
    private boolean closed;

    Names(Function<String, T> factory) {
        this.factory = factory;
    }

    T get(String name) {
        T known = byName.get(name);
        return known != null ? known : add(name);
    }

    /** Takes no more names, and returns what it has. */
    List<T> close() {
        lock.lock();
        try {
            closed = true;
            return List.copyOf(byName.values());
        } finally {
            lock.unlock();
        }
    }

    static IllegalStateException closedError() {
        return new IllegalStateException("This Firn client is closed. Keep it open for as long as IDs are drawn.");
    }

    private T add(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "The name is \"%s\". Give 1 to 128 characters, and no control characters."
                            .formatted(Text.oneLine(name)));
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
