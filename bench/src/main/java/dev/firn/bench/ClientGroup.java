package dev.firn.bench;

import dev.firn.bench.Drawing.Burst;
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

/** The Java client, fed by a sidecar in another process. */
final class ClientGroup implements Group {
    /** CosId runs with both, and the faster counts. */
    private static final long SMALL_STEP = 1_000;

    private static final long LARGE_STEP = 1_000_000;

    private static final long MAX_LEAD_MS = ClockSettings.DEFAULT.maxLeadMs();

    @Override
    public List<Row> measure(Rounds rounds) throws Exception {
        try (Server sidecar = Server.sidecar(Duration.ZERO);
                Firn firn = Firn.builder().socket(sidecar.httpSocket()).connect()) {
            List<Row> rows = new ArrayList<>(pool(firn, rounds));
            rows.addAll(generator("Default layout", firn.ids(SidecarMain.GENERATOR), Layout.DEFAULT, 0.99, rounds));
            rows.addAll(generator(
                    "16 sequence bits", firn.ids(SidecarMain.WIDE_GENERATOR), SidecarMain.WIDE_LAYOUT, 0.9, rounds));
            return rows;
        }
    }

    private static List<Row> pool(Firn firn, Rounds rounds) throws Exception {
        try (SegmentChainId small = CosIdChain.withStep(SMALL_STEP);
                SegmentChainId large = CosIdChain.withStep(LARGE_STEP)) {
            Burst shared = Drawing.of(firn.ids(SidecarMain.POOL));
            Contender<Double> one = drawing(shared, 1);
            Contender<Double> two = drawing(shared, 2);
            Contender<Double> perThread = drawing(Drawing.ofPerThread(firn.idsPerThread(SidecarMain.POOL)), 2);
            Peer peerOne = new Peer(drawing(Drawing.of(small), 1), drawing(Drawing.of(large), 1));
            Peer peerTwo = new Peer(drawing(Drawing.of(small), 2), drawing(Drawing.of(large), 2));

            rounds.interleave(peerOne.small, one, peerOne.large, peerTwo.small, two, peerTwo.large, perThread);

            return List.of(
                    peerOne.beside("Pool, 1 thread", one, Target.atLeast(1.2)),
                    peerTwo.beside("Pool, 2 threads", two, Target.atLeast(1.5)),
                    peerTwo.beside("Pool, 2 threads, per-thread mode", perThread, Target.atLeast(5)));
        }
    }

    /** Its turns follow each other with no rest, in which a generator would save up ticks and so seem to pass its cap. */
    private static List<Row> generator(String name, Ids ids, Layout layout, double shareOfCap, Rounds rounds)
            throws Exception {
        Burst plain = Drawing.of(ids);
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
                Row.ratio(name, "M/s", rate(firn), "the cap", cap, Target.atLeast(shareOfCap)),
                Row.figure(
                        name + ", furthest from true time",
                        "ms",
                        (double) Math.max(leadsMs.getMax(), -leadsMs.getMin()),
                        Target.atMost((double) MAX_LEAD_MS)));
    }

    private static Contender<Double> drawing(Burst burst, int threads) {
        return new Contender<>(span -> Drawing.millionsPerS(burst, threads, span));
    }

    private static Series rate(Contender<Double> contender) {
        return contender.series(Double::doubleValue);
    }

    private record Peer(Contender<Double> small, Contender<Double> large) {
        Row beside(String work, Contender<Double> firn, Target target) {
            boolean smallWins = rate(small).median() > rate(large).median();
            String name = "CosId, step " + (smallWins ? SMALL_STEP : LARGE_STEP);
            return Row.ratio(work, "M/s", rate(firn), name, rate(smallWins ? small : large), target);
        }
    }
}
