package dev.firn.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;

/** Runs the contenders in turns, so that a change in the machine's speed affects all of them alike. */
record Rounds(int warmUps, int measured, Duration turn) {
    static final Rounds FULL = new Rounds(4, 7, Duration.ofSeconds(1));
    static final Rounds QUICK = new Rounds(2, 3, Duration.ofMillis(250));

    /** A turn that overruns by this much is taken to be stuck, and fails the run. */
    private static final Duration GRACE = Duration.ofMinutes(1);

    interface Work<T> {
        T runFor(Duration span) throws Exception;
    }

    /** One workload, with its result from each measured round. */
    static final class Contender<T> {
        private final Work<T> work;
        private final List<T> results = new ArrayList<>();

        Contender(Work<T> work) {
            this.work = work;
        }

        Series series(ToDoubleFunction<T> figure) {
            return new Series(results.stream().map(figure::applyAsDouble).toList());
        }

        private void takeTurn(Duration span, boolean counts) throws Exception {
            FutureTask<T> task = new FutureTask<>(() -> work.runFor(span));
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            thread.start();
            T result = task.get(span.plus(GRACE).toMillis(), TimeUnit.MILLISECONDS);
            if (counts) {
                results.add(result);
            }
        }
    }

    /** Runs all the rounds. Each round begins with a different contender. */
    void interleave(Contender<?>... contenders) throws Exception {
        for (int round = 0; round < warmUps + measured; round++) {
            for (int place = 0; place < contenders.length; place++) {
                contenders[(round + place) % contenders.length].takeTurn(turn, round >= warmUps);
            }
        }
    }

    @Override
    public String toString() {
        return "Medians of %d rounds of %d ms, after %d to warm up. Ratios are taken within each round, and their range is in brackets."
                .formatted(measured, turn.toMillis(), warmUps);
    }
}
