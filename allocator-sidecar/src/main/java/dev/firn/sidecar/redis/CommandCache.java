package dev.firn.sidecar.redis;

import dev.firn.issuer.queue.RequestQueue;
import org.jspecify.annotations.Nullable;

/** The latest commands that asked for one ID. When the same bytes come again, they need not be parsed. */
final class CommandCache {
    private final int maxKnown;

    record Known(Command command, String name, RequestQueue queue) {}

    /** The cached commands, newest first. */
    private Known[] known = {};

    CommandCache(int maxKnown) {
        this.maxKnown = maxKnown;
    }

    void add(Command command, RequestQueue queue) {
        Known[] next = new Known[Math.min(known.length + 1, maxKnown)];
        next[0] = new Known(command, command.name(), queue);
        System.arraycopy(known, 0, next, 1, next.length - 1);
        known = next;
    }

    /** Returns the cached command that comes next in the buffer, or null if none does. */
    @Nullable
    Known nextIn(CommandBuffer commands) {
        for (Known candidate : known) {
            if (commands.repeatsOf(candidate.command, 1) == 1) {
                return candidate;
            }
        }
        return null;
    }
}
