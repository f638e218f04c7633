package dev.firn.bench;

import dev.firn.bench.LoadGenerator.Result;
import dev.firn.bench.Rounds.Contender;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Compares the sidecar's sockets with redis-server, at one ID for each request. */
final class ServerBenchmark implements Benchmark {
    private static final int PIPELINE_DEPTH = 16;

    @Override
    public List<ReportRow> measure(Rounds rounds) throws Exception {
        try (ServerProcess sidecar = ServerProcess.sidecar(Duration.ZERO);
                ServerProcess redis = ServerProcess.redis()) {
            Contender<Result> peer = load(redis.redisSocket(), Protocol.REDIS, 1);
            Contender<Result> byRedis = load(sidecar.redisSocket(), Protocol.REDIS, 1);
            Contender<Result> byHttp = load(sidecar.httpSocket(), Protocol.HTTP, 1);
            Contender<Result> peerPipelined = load(redis.redisSocket(), Protocol.REDIS, PIPELINE_DEPTH);
            Contender<Result> pipelined = load(sidecar.redisSocket(), Protocol.REDIS, PIPELINE_DEPTH);

            rounds.interleave(byRedis, peer, byHttp, pipelined, peerPipelined);

            return List.of(
                    rate("Round trips, Redis protocol", byRedis, peer, Target.atLeast(1)),
                    ReportRow.ratio("Their p99", "us", p99(byRedis), "Redis", p99(peer), Target.atMost(1)),
                    rate(
                            "Round trips, HTTP (p99 %.0f us)"
                                    .formatted(p99(byHttp).median()),
                            byHttp,
                            peer,
                            Target.atLeast(0.9)),
                    rate("Pipelined, " + PIPELINE_DEPTH + " deep", pipelined, peerPipelined, Target.atLeast(1.5)));
        }
    }

    /** The load draws snowflakes, since they cost more to make and to write than a pool's IDs. */
    private static Contender<Result> load(Path socket, Protocol protocol, int depth) {
        return load(new LoadGenerator(socket, protocol, SidecarMain.GENERATOR, depth));
    }

    static Contender<Result> load(LoadGenerator generator) {
        return new Contender<>(span -> {
            Result result = generator.unpaced(span);
            if (result.errors() > 0) {
                throw new IllegalStateException(generator.socket() + " refused " + result.errors() + " requests");
            }
            return result;
        });
    }

    private static ReportRow rate(String work, Contender<Result> firn, Contender<Result> peer, Target target) {
        return ReportRow.ratio(
                work, "k/s", firn.series(Result::thousandsPerS), "Redis", peer.series(Result::thousandsPerS), target);
    }

    private static Series p99(Contender<Result> contender) {
        return contender.series(result -> result.percentileUs(99));
    }
}
