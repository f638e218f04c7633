package dev.firn.bench;

import dev.firn.bench.LoadGenerator.Result;
import dev.firn.bench.Rounds.Contender;
import java.time.Duration;
import java.util.List;

/**
 * Measures the latency of switching to a new range. One sidecar serves two pools over a slow store: one switches twice
 * a second, and the other never.
 */
final class RangeSwitchBenchmark implements Benchmark {
    private static final Duration STORE_DELAY = Duration.ofMillis(50);
    private static final Duration INTERVAL = Duration.ofMillis(500).dividedBy(SidecarMain.SWITCHING_STEP);

    /** Turns are this many times longer, so that each has several switches, and 30 requests beyond its p99.9. */
    private static final int TURN_FACTOR = 3;

    @Override
    public List<ReportRow> measure(Rounds rounds) throws Exception {
        try (ServerProcess sidecar = ServerProcess.sidecar(STORE_DELAY)) {
            Contender<Result> switching = load(sidecar, SidecarMain.SWITCHING_POOL);
            Contender<Result> steady = load(sidecar, SidecarMain.STEADY_POOL);

            rounds.interleave(switching, steady);

            double switches = switching
                    .series(result -> (double) (range(result.lastId()) - range(result.firstId())))
                    .sum();
            double errors = switching.series(Result::errors).sum()
                    + steady.series(Result::errors).sum();
            String work = "%.0f range switches, store of %d ms".formatted(switches, STORE_DELAY.toMillis());
            return List.of(
                    ReportRow.figure(work, "errors", errors, Target.atMost(0)),
                    ReportRow.ratio("Their p99.9", "us", p999(switching), "no switch", p999(steady), Target.atMost(2)));
        }
    }

    private static Contender<Result> load(ServerProcess sidecar, String name) {
        LoadGenerator load = new LoadGenerator(sidecar.redisSocket(), Protocol.REDIS, name, 1);
        return new Contender<>(span -> load.paced(span.multipliedBy(TURN_FACTOR), INTERVAL));
    }

    private static long range(long id) {
        return (id - 1) / SidecarMain.SWITCHING_STEP;
    }

    private static Series p999(Contender<Result> contender) {
        return contender.series(result -> result.percentileUs(99.9));
    }
}
