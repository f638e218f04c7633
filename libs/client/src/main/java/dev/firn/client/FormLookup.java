package dev.firn.client;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Fetches one name's {@link IdForm} , and caches it. Until the form is known, a call retries up to the
 * client's timeout, and only one thread asks at a time.
 */
final class FormLookup implements IdConverter {
    private final String name;
    private final Duration timeout;
    private final MonotonicClock clock;
    private final Function<Duration, IdForm> fetchWithin;
    private final ReentrantLock fetchLock = new ReentrantLock();
    private volatile @Nullable IdForm known;
    private volatile @Nullable FirnUnavailableException lastFailure;
    private volatile boolean closed;

    FormLookup(String name, Duration timeout, MonotonicClock clock, Function<Duration, IdForm> fetchWithin) {
        this.name = name;
        this.timeout = timeout;
        this.clock = clock;
        this.fetchWithin = fetchWithin;
    }

    @Override
    public IdForm form() {
        IdForm form = known;
        try {
            return form != null ? form : await(clock.nowNs() + timeout.toNanos());
        } catch (InterruptedException interrupted) {
            throw FirnUnavailableException.interrupted(name, interrupted);
        }
    }

    /** Stops further requests. A waiting caller fails once the request under way has ended. */
    @Override
    public void close() {
        closed = true;
    }

    private IdForm await(long deadlineNs) throws InterruptedException {
        for (long pauseMs = 0; deadlineNs - clock.nowNs() > 0; pauseMs = RefillTask.nextPauseMs(pauseMs)) {
            IdForm form = fetchOnce(deadlineNs);
            if (form != null) {
                return form;
            }
            clock.sleep(pauseMs);
        }
        throw FirnUnavailableException.timedOut(name, timeout, lastFailure);
    }

    private @Nullable IdForm fetchOnce(long deadlineNs) throws InterruptedException {
        if (!fetchLock.tryLock(deadlineNs - clock.nowNs(), TimeUnit.NANOSECONDS)) {
            return known;
        }
        try {
            if (closed) {
                throw PerName.closedError();
            }
            if (known == null) {
                known = fetchWithin.apply(Duration.ofNanos(deadlineNs - clock.nowNs()));
            }
        } catch (FirnUnavailableException failure) {
            lastFailure = failure;
        } finally {
            fetchLock.unlock();
        }
        return known;
    }
}
