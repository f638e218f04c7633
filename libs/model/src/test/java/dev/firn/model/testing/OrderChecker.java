package dev.firn.model.testing;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * Checks a recorded history against the promise of {@code ordering: Global}: a call that starts after another has
 * ended gets higher IDs. All times must come from one clock. Thread-safe.
 */
public final class OrderChecker {
    private record Call(long startNs, long endNs, long firstId, long lastId) {}

    private final List<Call> calls = new ArrayList<>();

    /** Records a call that returned IDs, in any order of time. */
    public synchronized void record(long startNs, long endNs, long firstId, long lastId) {
        calls.add(new Call(startNs, endNs, firstId, lastId));
    }

    public synchronized int calls() {
        return calls.size();
    }

    /** Describes the first call whose IDs are not above those of every call that ended before it started. */
    public synchronized Optional<String> violation() {
        Deque<Call> unended = new ArrayDeque<>(
                calls.stream().sorted(Comparator.comparingLong(Call::endNs)).toList());
        Call highest = null;
        for (Call call :
                calls.stream().sorted(Comparator.comparingLong(Call::startNs)).toList()) {
            while (!unended.isEmpty() && unended.peek().endNs < call.startNs) {
                Call ended = unended.remove();
                highest = highest == null || ended.lastId > highest.lastId ? ended : highest;
            }
            if (highest != null && call.firstId <= highest.lastId) {
                return Optional.of(call + " started after " + highest + " had ended");
            }
        }
        return Optional.empty();
    }
}
