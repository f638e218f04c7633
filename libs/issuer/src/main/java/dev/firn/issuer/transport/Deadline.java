package dev.firn.issuer.transport;

import java.util.function.Consumer;

/** Takes whichever comes first, a result or a time limit. Only the scheduler's tasks may use it. */
public final class Deadline<T> implements Consumer<T> {
    private final Consumer<T> onResult;
    private final Scheduler.Timer timer;
    private boolean ended;

    /** {@code onResult} runs exactly once: with the first result, or with {@code ifLate} when the time is up. */
    public Deadline(Scheduler scheduler, long limitMs, T ifLate, Consumer<T> onResult) {
        this.onResult = onResult;
        this.timer = scheduler.schedule(limitMs, () -> accept(ifLate));
    }

    @Override
    public void accept(T result) {
        if (!ended) {
            ended = true;
            timer.cancel();
            onResult.accept(result);
        }
    }
}
