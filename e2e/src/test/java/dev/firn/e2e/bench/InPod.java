package dev.firn.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.e2e.harness.Command;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.Waits;
import dev.firn.model.settings.Kind;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The shipped sidecar image in a pod: its start, its memory, and its CPU when idle. */
final class InPod {
    private static final String SOCKET = "root/var/run/firn/firn.sock";
    private static final int STARTS = 7;
    private static final Duration IDLE = Duration.ofMinutes(1);
    private static final Duration LOAD = Duration.ofSeconds(20);

    private InPod() {}

    public static void main(String[] args) {
        Fixtures fixtures = new Fixtures();
        fixtures.declare(Kind.IdGenerator, "orders", "{}");
        fixtures.declare(Kind.SegmentPool, "tickets", "{start: 1, maxRate: 100000000}");
        List<Footprint> sidecars = new ArrayList<>();
        long[] firstIdMs = new long[STARTS];
        long[] listeningMs = new long[STARTS];
        long[] startCpuMs = new long[STARTS];
        for (int i = 0; i < STARTS; i++) {
            Waits.pass(Duration.ofSeconds(3));
            fixtures.client
                    .resource(Namespace.podManifest("pod-" + i, "orders, tickets"))
                    .inNamespace(Fixtures.NAMESPACE)
                    .create();
            Footprint sidecar = awaitAnother(sidecars);
            sidecars.add(sidecar);
            soon(() -> Files.exists(sidecar.file(SOCKET)));
            listeningMs[i] = sidecar.ageMs();
            firstIdMs[i] = ageAtFirstIdsMs(sidecar);
            startCpuMs[i] = sidecar.cpuMs();
        }
        System.out.printf(
                "First ID after %d ms (median of %s). Target: 1000. It listened after %d ms, and used %d ms of CPU.%n",
                median(firstIdMs), Arrays.toString(firstIdMs), median(listeningMs), median(startCpuMs));

        Footprint sidecar = sidecars.get(0);
        Waits.pass(IDLE);
        long cpuMs = sidecar.cpuMs();
        Waits.pass(IDLE);
        System.out.printf(
                "Idle: %.1f millicores (target: 2), RSS %.0f MiB (target: 75), of which %.0f are not shared.%n",
                1_000.0 * (sidecar.cpuMs() - cpuMs) / IDLE.toMillis(), sidecar.rssMib(), sidecar.privateMib());

        load(sidecar);
        System.out.printf("Loaded: peak RSS %.0f MiB. Target: 100.%n", sidecar.peakRssMib());
        System.exit(0);
    }

    /** Single IDs by both protocols over several connections, beside the largest batches. */
    private static void load(Footprint sidecar) {
        String seconds = Long.toString(LOAD.toSeconds());
        Command network = Command.of("nsenter", "--net=" + sidecar.file("ns/net"));
        long endNs = System.nanoTime() + LOAD.toNanos();
        List<Runnable> callers = List.of(
                () -> assertThat(network.with(
                                        "wrk", "-t1", "-c16", "-d" + seconds, "http://127.0.0.1:7410/v1/ids/orders")
                                .run())
                        .doesNotContain("Non-2xx"),
                () -> network.with(
                                "redis-benchmark",
                                "-p",
                                "7412",
                                "-c",
                                "16",
                                "-P",
                                "16",
                                "-n",
                                "2000000",
                                "-q",
                                "INCR",
                                "tickets")
                        .run(),
                () -> {
                    while (System.nanoTime() < endNs) {
                        assertThat(get(sidecar, "tickets?count=100000")).isTrue();
                    }
                });
        Fixtures.inParallel(callers.size(), i -> {
            callers.get(i).run();
            return i;
        });
    }

    /** Waits until the sidecar has served both resources, and returns the age of its process. */
    static long ageAtFirstIdsMs(Footprint sidecar) {
        soon(() -> get(sidecar, "orders") && get(sidecar, "tickets"));
        return sidecar.ageMs();
    }

    static long median(long[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }

    private static Footprint awaitAnother(List<Footprint> known) {
        List<Footprint> others = new ArrayList<>();
        soon(
                () -> Footprint.ofThoseRunning("dev.firn.sidecar.Main").stream()
                        .filter(it -> !known.contains(it))
                        .anyMatch(others::add),
                Duration.ofMillis(100));
        return others.get(0);
    }

    private static void soon(BooleanSupplier condition) {
        soon(condition, Duration.ofMillis(10));
    }

    static void soon(BooleanSupplier condition, Duration poll) {
        await().atMost(Duration.ofMinutes(1))
                .pollInSameThread()
                .pollInterval(poll)
                .until(condition::getAsBoolean);
    }

    private static boolean get(Footprint sidecar, String path) {
        try (SocketChannel socket = SocketChannel.open(UnixDomainSocketAddress.of(sidecar.file(SOCKET)))) {
            Channels.newOutputStream(socket)
                    .write(("GET /v1/ids/" + path + " HTTP/1.1\r\nHost: firn\r\nConnection: close\r\n\r\n")
                            .getBytes(UTF_8));
            return new String(Channels.newInputStream(socket).readAllBytes(), UTF_8).startsWith("HTTP/1.1 200");
        } catch (IOException notListening) {
            return false;
        }
    }
}
