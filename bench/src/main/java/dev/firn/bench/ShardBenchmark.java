package dev.firn.bench;

import dev.firn.bench.LoadGenerator.Result;
import dev.firn.bench.Rounds.Contender;
import dev.firn.client.Firn;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/** Compares a generator that has shards with a plain one of the same sequence, by each way to draw. */
final class ShardBenchmark implements Benchmark {
    private static final String PLAIN = "No shards";

    @Override
    public List<ReportRow> measure(Rounds rounds) throws Exception {
        try (ServerProcess sidecar = ServerProcess.sidecar(Duration.ZERO);
                Firn firn = Firn.builder().socket(sidecar.httpSocket()).connect()) {
            return List.of(
                    roundTrips("Shards, HTTP", sidecar.httpSocket(), Protocol.HTTP, rounds),
                    roundTrips("Shards, Redis protocol", sidecar.redisSocket(), Protocol.REDIS, rounds),
                    client(firn, rounds));
        }
    }

    private static ReportRow roundTrips(String work, Path socket, Protocol protocol, Rounds rounds) throws Exception {
        Contender<Result> sharded = ServerBenchmark.load(
                new LoadGenerator(socket, protocol, SidecarMain.SHARDED_GENERATOR, OptionalLong.of(81_723), 1));
        Contender<Result> plain =
                ServerBenchmark.load(new LoadGenerator(socket, protocol, SidecarMain.WIDE_GENERATOR, 1));
        rounds.interleave(sharded, plain);
        return ReportRow.ratio(
                work,
                "k/s",
                sharded.series(Result::thousandsPerS),
                PLAIN,
                plain.series(Result::thousandsPerS),
                Target.atLeast(0.8));
    }

    private static ReportRow client(Firn firn, Rounds rounds) throws Exception {
        Contender<Double> sharded = DrawLoops.drawing(DrawLoops.ofShards(firn.ids(SidecarMain.SHARDED_GENERATOR)), 1);
        Contender<Double> plain = DrawLoops.drawing(DrawLoops.of(firn.ids(SidecarMain.WIDE_GENERATOR)), 1);
        rounds.interleave(sharded, plain);
        return ReportRow.ratio(
                "Shards, Java client",
                "M/s",
                DrawLoops.rate(sharded),
                PLAIN,
                DrawLoops.rate(plain),
                Target.atLeast(0.5));
    }
}
