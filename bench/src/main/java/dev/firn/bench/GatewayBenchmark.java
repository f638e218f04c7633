package dev.firn.bench;

import dev.firn.bench.Rounds.Contender;
import dev.firn.bench.TcpLoadGenerator.Result;
import dev.firn.client.testing.Machine;
import dev.firn.model.SidecarPorts;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Compares a gateway with redis-server over TCP, both with a password and on one core. The load comes from another core. */
final class GatewayBenchmark implements Benchmark {
    private static final String SERVER_CORE = "0";
    private static final String LOAD_CORE = "1";

    @Override
    public List<ReportRow> measure(Rounds rounds) throws Exception {
        SidecarPorts ports = new SidecarPorts(Machine.freePorts());
        int otherPort = Machine.freePorts();
        try (ServerProcess gateway = ServerProcess.gateway(SERVER_CORE, ports.http());
                ServerProcess redis = ServerProcess.redisOnTcp(SERVER_CORE, otherPort, GatewayMain.KEY);
                ServerProcess noWork = ServerProcess.noWork(SERVER_CORE, otherPort + 1)) {
            Optional<String> key = Optional.of(GatewayMain.KEY);
            Contender<Result> peer =
                    load(new TcpLoadGenerator(redis, otherPort, Protocol.REDIS, GatewayMain.POOL, key));
            Contender<Result> byRedis =
                    load(new TcpLoadGenerator(gateway, ports.redis(), Protocol.REDIS, GatewayMain.POOL, key));
            Contender<Result> byHttp =
                    load(new TcpLoadGenerator(gateway, ports.http(), Protocol.HTTP, GatewayMain.POOL, key));
            Contender<Result> ordered =
                    load(new TcpLoadGenerator(gateway, ports.redis(), Protocol.REDIS, GatewayMain.ORDERED_POOL, key));
            Contender<Result> ceiling = load(
                    new TcpLoadGenerator(noWork, otherPort + 1, Protocol.REDIS, GatewayMain.POOL, Optional.empty()));

            // On one core the compiler competes with the load, so the servers get twice the usual time to warm up.
            new Rounds(2 * rounds.warmUps(), rounds.measured(), rounds.turn())
                    .interleave(byRedis, peer, byHttp, ordered, ceiling);

            return List.of(
                    rate("Gateway, Redis protocol", byRedis, peer, Target.atLeast(1.5)),
                    rate("Gateway, HTTP", byHttp, peer, Target.atLeast(1.5)),
                    rate("Global order through the holder, Redis protocol", ordered, peer, Target.atLeast(1)),
                    rate("For comparison, a server that does no work", ceiling, peer, Target.atLeast(1.5)));
        }
    }

    private static Contender<Result> load(TcpLoadGenerator generator) {
        return new Contender<>(span -> {
            // Each turn has a thread of its own, so this pins no other work.
            Machine.run(new ProcessBuilder(
                    "taskset",
                    "-pc",
                    LOAD_CORE,
                    Path.of("/proc/thread-self").toRealPath().getFileName().toString()));
            return generator.run(span);
        });
    }

    private static ReportRow rate(String work, Contender<Result> firn, Contender<Result> peer, Target target) {
        return ReportRow.ratio(
                work + " " + cpu(firn),
                "k/s",
                firn.series(Result::thousandsPerS),
                "Redis " + cpu(peer),
                peer.series(Result::thousandsPerS),
                target);
    }

    private static String cpu(Contender<Result> server) {
        return String.format(
                Locale.ROOT,
                "(%.1f us of CPU each, %.0f%% busy)",
                server.series(Result::serverCpuUsPerRequest).median(),
                server.series(Result::serverBusyPercent).median());
    }
}
