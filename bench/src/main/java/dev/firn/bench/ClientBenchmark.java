package dev.firn.bench;

import dev.firn.bench.DrawLoops.Burst;
import dev.firn.bench.Rounds.Contender;
import dev.firn.client.Firn;
import dev.firn.client.Ids;
import dev.firn.model.settings.ClockSettings;
import dev.firn.model.settings.Layout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import me.ahoo.cosid.segment.SegmentChainId;

/** Measures the Java client, which draws from a sidecar in another process. */
final class ClientBenchmark implements Benchmark {
    /** CosId runs with both steps, and Firn is compared with the faster. */
    private static final long SMALL_STEP = 1_000;

    private static final long LARGE_STEP = 1_000_000;

    private static final long MAX_LEAD_MS = ClockSettings.DEFAULT.maxLeadMs();

    @Override
    public List<ReportRow> measure(Rounds rounds) throws Exception {
        try (ServerProcess sidecar = ServerProcess.sidecar(Duration.ZERO);
                Firn firn = Firn.builder().socket(sidecar.httpSocket()).connect()) {
            List<ReportRow> rows = new ArrayList<>(pool(firn, rounds));
            rows.addAll(generator("Default layout", firn.ids(SidecarMain.GENERATOR), Layout.DEFAULT, 0.99, rounds));
            rows.addAll(generator(
                    "16 sequence bits", firn.ids(SidecarMain.WIDE_GENERATOR), SidecarMain.WIDE_LAYOUT, 0.9, rounds));
            return rows;
        }
    }

    private static List<ReportRow> pool(Firn firn, Rounds rounds) throws Exception {
        try (SegmentChainId small = InMemorySegmentDistributor.withStep(SMALL_STEP);
                SegmentChainId large = InMemorySegmentDistributor.withStep(LARGE_STEP)) {
            Burst shared = DrawLoops.of(firn.ids(SidecarMain.POOL));
            Contender<Double> one = drawing(shared, 1);
            Contender<Double> two = drawing(shared, 2);
            Contender<Double> perThread = drawing(DrawLoops.ofPerThread(firn.idsPerThread(SidecarMain.POOL)), 2);
            Peer peerOne = new Peer(drawing(DrawLoops.of(small), 1), drawing(DrawLoops.of(large), 1));
            Peer peerTwo = new Peer(drawing(DrawLoops.of(small), 2), drawing(DrawLoops.of(large), 2));

            rounds.interleave(peerOne.small, one, peerOne.large, peerTwo.small, two, peerTwo.large, perThread);

            return List.of(
                    peerOne.beside("Pool, 1 thread", one, Target.atLeast(1.2)),
                    peerTwo.beside("Pool, 2 threads", two, Target.atLeast(1.5)),
                    peerTwo.beside("Pool, 2 threads, per-thread mode", perThread, Target.atLeast(5)));
        }
    }

    /**
     * Measures a generator against its layout's cap. Its turns run back to back, since during a rest it would save up
     * ticks and so seem to exceed the cap.
     */
    private static List<ReportRow> generator(String name, Ids ids, Layout layout, double shareOfCap, Rounds rounds)
            throws Exception {
        Burst plain = DrawLoops.of(ids);
        LongSummaryStatistics leadsMs = new LongSummaryStatistics();
        Burst watched = previous -> {
            long id = plain.applyAsLong(previous);
            leadsMs.accept(
                    layout.startMs(id >> (layout.workerBits() + layout.sequenceBits())) - System.currentTimeMillis());
            return id;
        };
        Contender<Double> firn = drawing(watched, 1);

        rounds.interleave(firn);

        Series cap = new Series(Collections.nCopies(rounds.measured(), layout.idsPerTick() / 1e3 / layout.tickMs()));
        return List.of(
                ReportRow.ratio(name, "M/s", rate(firn), "the cap", cap, Target.atLeast(shareOfCap)),
                ReportRow.figure(
                        name + ", furthest from true time",
                        "ms",
                        (double) Math.max(leadsMs.getMax(), -leadsMs.getMin()),
                        Target.atMost((double) MAX_LEAD_MS)));
    }

    private static Contender<Double> drawing(Burst burst, int threads) {
        return new Contender<>(span -> DrawLoops.millionsPerS(burst, threads, span));
    }

    private static Series rate(Contender<Double> contender) {
        return contender.series(Double::doubleValue);
    }

    private record Peer(Contender<Double> small, Contender<Double> large) {
        ReportRow beside(String work, Contender<Double> firn, Target target) {
            boolean smallWins = rate(small).median() > rate(large).median();
            String name = "CosId, step " + (smallWins ? SMALL_STEP : LARGE_STEP);
            return ReportRow.ratio(work, "M/s", rate(firn), name, rate(smallWins ? small : large), target);
        }
    }
}
