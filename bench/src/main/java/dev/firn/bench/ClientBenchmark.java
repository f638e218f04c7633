package dev.firn.bench;

import static dev.firn.bench.DrawLoops.drawing;
import static dev.firn.bench.DrawLoops.rate;

import dev.firn.bench.DrawLoops.Burst;
import dev.firn.bench.Rounds.Contender;
import dev.firn.client.Firn;
import dev.firn.client.Ids;
import dev.firn.client.testing.Machine;
import dev.firn.embedded.PodFixture;
import dev.firn.model.settings.ClockSettings;
import dev.firn.model.settings.Layout;
import dev.firn.sidecar.testing.TestOperator;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import me.ahoo.cosid.segment.SegmentChainId;

/** Measures the Java client, which draws from a sidecar in another process, or from the issuer in this one. */
final class ClientBenchmark implements Benchmark {
    /** CosId runs with both steps, and Firn is compared with the faster. */
    private static final long SMALL_STEP = 1_000;

    private static final long LARGE_STEP = 1_000_000;

    private static final long MAX_LEAD_MS = ClockSettings.DEFAULT.maxLeadMs();

    @Override
    public List<ReportRow> measure(Rounds rounds) throws Exception {
        Path dir = Files.createTempDirectory("firn-bench");
        try (ServerProcess sidecar = ServerProcess.sidecar(Duration.ZERO);
                Firn firn = Firn.builder().socket(sidecar.httpSocket()).connect();
                PodFixture pod = new PodFixture(dir)) {
            pod.operator.declare(TestOperator.TICKETS, SidecarMain.FAST_POOL);
            List<ReportRow> rows = new ArrayList<>();
            try (Firn embedded = pod.connect()) {
                for (int threads : List.of(1, 2, 8)) {
                    rows.addAll(pool(firn, embedded, threads, rounds));
                }
            }
            rows.addAll(generator("Default layout", firn.ids(SidecarMain.GENERATOR), Layout.DEFAULT, 0.99, rounds));
            rows.addAll(generator(
                    "16 sequence bits", firn.ids(SidecarMain.WIDE_GENERATOR), SidecarMain.WIDE_LAYOUT, 0.9, rounds));
            return rows;
        } finally {
            Machine.deleteTree(dir);
        }
    }

    private static List<ReportRow> pool(Firn firn, Firn embedded, int threads, Rounds rounds) throws Exception {
        try (SegmentChainId small = InMemorySegmentDistributor.withStep(SMALL_STEP);
                SegmentChainId large = InMemorySegmentDistributor.withStep(LARGE_STEP)) {
            Contender<Double> fromSidecar = drawing(DrawLoops.of(firn.ids(SidecarMain.POOL)), threads);
            Contender<Double> inProcess = drawing(DrawLoops.of(embedded.ids(TestOperator.TICKETS.name())), threads);
            Contender<Double> perThread = drawing(DrawLoops.ofPerThread(firn.idsPerThread(SidecarMain.POOL)), threads);
            Peer peer = new Peer(drawing(DrawLoops.of(small), threads), drawing(DrawLoops.of(large), threads));
            List<Contender<?>> contenders = new ArrayList<>(List.of(peer.small, fromSidecar, peer.large, inProcess));
            if (threads == 2) {
                contenders.add(perThread);
            }
            rounds.interleave(contenders.toArray(Contender[]::new));

            String work = threads == 1 ? "1 thread" : threads + " threads";
            List<ReportRow> rows = new ArrayList<>(List.of(
                    peer.beside("Pool, " + work, fromSidecar, Target.atLeast(2)),
                    peer.beside("Embedded pool, " + work, inProcess, Target.atLeast(2))));
            if (threads == 2) {
                rows.add(peer.beside("Pool, 2 threads, per-thread mode", perThread, Target.atLeast(5)));
            }
            return rows;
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

    private record Peer(Contender<Double> small, Contender<Double> large) {
        ReportRow beside(String work, Contender<Double> firn, Target target) {
            boolean smallWins = rate(small).median() > rate(large).median();
            String name = "CosId, step " + (smallWins ? SMALL_STEP : LARGE_STEP);
            return ReportRow.ratio(work, "M/s", rate(firn), name, rate(smallWins ? small : large), target);
        }
    }
}
