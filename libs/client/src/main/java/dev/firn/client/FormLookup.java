package dev.firn.client;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Learns one name's {@link IdForm}, once. Until then a call waits and retries as a draw does, and one thread asks at a time. */
final class FormLookup {
    private final String name;
    private final Duration timeout;
    private final Time time;
    private final Function<Duration, IdForm> askWithin;
    private final ReentrantLock asking = new ReentrantLock();
    private volatile @Nullable IdForm known;
    private volatile @Nullable FirnUnavailableException setback;
    private volatile boolean closed;

    FormLookup(String name, Duration timeout, Time time, Function<Duration, IdForm> askWithin) {
        this.name = name;
        this.timeout = timeout;
        this.time = time;
        this.askWithin = askWithin;
    }

    IdForm get() {
        IdForm form = known;
        try {
            return form != null ? form : await(time.nowNs() + timeout.toNanos());
        } catch (InterruptedException interrupted) {
            throw FirnUnavailableException.interrupted(name, interrupted);
        }
    }

    /** A caller who is waiting leaves once the request under way has ended. */
    void close() {
        closed = true;
    }

    private IdForm await(long deadlineNs) throws InterruptedException {
        for (long pauseMs = 0; deadlineNs - time.nowNs() > 0; pauseMs = Refill.pauseAfter(pauseMs)) {
            IdForm form = askOnce(deadlineNs);
            if (form != null) {
                return form;
            }
            time.sleep(pauseMs);
        }
        throw FirnUnavailableException.timedOut(name, timeout, setback);
    }

    private @Nullable IdForm askOnce(long deadlineNs) throws InterruptedException {
        if (!asking.tryLock(deadlineNs - time.nowNs(), TimeUnit.NANOSECONDS)) {
            return known;
        }
        try {
            if (closed) {
                throw Names.closedError();
            }
            if (known == null) {
                known = askWithin.apply(Duration.ofNanos(deadlineNs - time.nowNs()));
            }
        } catch (FirnUnavailableException failure) {
            setback = failure;
        } finally {
            asking.unlock();
        }
        return known;
    }
}
