package dev.firn.bench;

import static dev.firn.bench.DrawLoops.drawing;
import static dev.firn.bench.DrawLoops.rate;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.firn.bench.Rounds.Contender;
import dev.firn.client.Firn;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import me.ahoo.cosid.IdConverter;
import me.ahoo.cosid.converter.DatePrefixIdConverter;
import me.ahoo.cosid.converter.GroupedPrefixIdConverter;
import me.ahoo.cosid.converter.PrefixIdConverter;
import me.ahoo.cosid.converter.ToStringIdConverter;
import me.ahoo.cosid.segment.SegmentChainId;
import me.ahoo.cosid.segment.StringSegmentId;

/** Measures IDs such as ORD-20270101-0000000123: in the Java client beside CosId, and in HTTP batches beside their raw IDs. */
final class FormattingBenchmark implements Benchmark {
    private static final long COSID_STEP = 1_000_000;
    private static final int BATCH_IDS = 10_000;
    private static final ByteBuffer OK = US_ASCII.encode("HTTP/1.1 200");
    private static final ByteBuffer LAST_CHUNK = US_ASCII.encode("\r\n0\r\n\r\n");

    @Override
    public List<ReportRow> measure(Rounds rounds) throws Exception {
        try (ServerProcess sidecar = ServerProcess.sidecar(Duration.ZERO);
                Firn firn = Firn.builder().socket(sidecar.httpSocket()).connect()) {
            return List.of(
                    inClient(firn, 1, rounds), inClient(firn, 2, rounds), inBatches(sidecar.httpSocket(), rounds));
        }
    }

    /** CosId has two ways to put a date before a number, and Firn is compared with the faster. */
    private static ReportRow inClient(Firn firn, int threads, Rounds rounds) throws Exception {
        IdConverter padded = new ToStringIdConverter(true, SidecarMain.DATED_DIGITS);
        try (SegmentChainId byDay = InMemorySegmentDistributor.countingByDay(COSID_STEP);
                SegmentChainId endless = InMemorySegmentDistributor.withStep(COSID_STEP)) {
            StringSegmentId daily = new StringSegmentId(
                    byDay, new PrefixIdConverter("ORD-", new GroupedPrefixIdConverter("-", padded)));
            StringSegmentId dated = new StringSegmentId(
                    endless, new PrefixIdConverter("ORD-", new DatePrefixIdConverter("yyyyMMdd", "-", padded)));
            Contender<Double> grouped = drawing(DrawLoops.ofStrings(daily), threads);
            Contender<Double> prefixed = drawing(DrawLoops.ofStrings(dated), threads);
            Contender<Double> ours = drawing(DrawLoops.ofStrings(firn.ids(SidecarMain.FORMATTED_POOL)), threads);
            rounds.interleave(grouped, ours, prefixed);
            boolean groupedWins = rate(grouped).median() > rate(prefixed).median();
            return ReportRow.ratio(
                    "Dated strings, " + (threads == 1 ? "1 thread" : threads + " threads"),
                    "M/s",
                    rate(ours),
                    groupedWins ? "CosId, grouped by day" : "CosId, date prefix",
                    rate(groupedWins ? grouped : prefixed),
                    Target.atLeast(2));
        }
    }

    private static ReportRow inBatches(Path socket, Rounds rounds) throws Exception {
        Contender<Double> formatted = new Contender<>(span -> millionsPerS(socket, SidecarMain.FORMATTED_POOL, span));
        Contender<Double> raw = new Contender<>(span -> millionsPerS(socket, SidecarMain.DATED_POOL, span));
        rounds.interleave(formatted, raw);
        return ReportRow.ratio(
                "Dated strings, HTTP batches of " + BATCH_IDS,
                "M/s",
                rate(formatted),
                "raw IDs",
                rate(raw),
                Target.atLeast(0.5));
    }

    private static double millionsPerS(Path socket, String name, Duration span) throws IOException {
        ByteBuffer request = US_ASCII.encode(Protocol.HTTP.request(name + "?count=" + BATCH_IDS));
        ByteBuffer reply = ByteBuffer.allocateDirect(BATCH_IDS * 64);
        try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            long startNs = System.nanoTime();
            long ids = 0;
            for (; System.nanoTime() - startNs < span.toNanos(); ids += BATCH_IDS) {
                channel.write(request.rewind());
                readBatch(channel, reply.clear());
            }
            return ids * 1e3 / (System.nanoTime() - startNs);
        }
    }

    private static void readBatch(SocketChannel channel, ByteBuffer reply) throws IOException {
        do {
            if (channel.read(reply) <= 0 || !reply.slice(0, OK.limit()).equals(OK)) {
                throw new IOException(
                        "The batch failed: " + US_ASCII.decode(reply.slice(0, Math.min(reply.position(), 1_000))));
            }
        } while (!reply.slice(reply.position() - LAST_CHUNK.limit(), LAST_CHUNK.limit())
                .equals(LAST_CHUNK));
    }
}
