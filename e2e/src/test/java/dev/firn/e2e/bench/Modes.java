package dev.firn.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.e2e.harness.GatewayRelease;
import dev.firn.e2e.harness.JavaToolbox;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.TicketsExample;
import dev.firn.e2e.harness.Waits;
import dev.firn.e2e.harness.Workload;
import dev.firn.e2e.programs.FirstIds;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;

/** One Java program in a pod, with a sidecar, embedded and calling a gateway: how soon it has IDs, and its memory. */
public final class Modes {
    private static final String IDS = "orders, tickets";
    private static final Duration SETTLING = Duration.ofSeconds(3);

    private enum Mode {
        NoFirn,
        Sidecar,
        Embedded,
        Gateway;

        Map<String, String> annotations() {
            return switch (this) {
                case NoFirn, Gateway -> Map.of();
                case Sidecar -> Map.of("firn.dev/ids", IDS);
                case Embedded -> Map.of("firn.dev/ids", IDS, "firn.dev/mode", "embedded");
            };
        }

        Map<String, String> env() {
            return this == Gateway ? Map.of("FIRN_URL", GatewayRelease.URL, "FIRN_KEY", GatewayRelease.KEY) : Map.of();
        }
    }

    /**
     * One start of a pod.
     *
     * @param podMs from the pod's creation to the program's first IDs
     * @param connectMs from the program's call of {@code Firn.connect()} to them
     * @param sidecarMs from the start of the sidecar's process to its own first IDs, or 0 with no sidecar
     */
    private record Start(long podMs, long connectMs, long sidecarMs, long rssKib, long privateKib) {}

    private final Namespace shop = Namespace.create("modes");
    private final Map<Mode, List<Start>> starts = new EnumMap<>(Mode.class);

    private Modes() {}

    /** The argument is the number of rounds. Each round starts one pod in each mode. */
    public static void main(String[] args) throws IOException {
        new Modes().measure(Integer.parseInt(args[0]));
        System.exit(0);
    }

    private void measure(int rounds) throws IOException {
        shop.cluster().loadJavaToolbox();
        shop.kubectl("apply", "-f", "examples/shop.yaml").run();
        GatewayRelease.install(shop, "orders,tickets", "replicas=1");
        // Round 0 warms up the operator and the gateway, which are not new whenever a pod starts.
        for (int round = 0; round <= rounds; round++) {
            for (Mode mode : Mode.values()) {
                Start start = start(mode, mode.name().toLowerCase(Locale.ROOT) + "-" + round);
                if (round > 0) {
                    starts.computeIfAbsent(mode, it -> new ArrayList<>()).add(start);
                }
            }
        }
        report(rounds);
        measureSpring(Math.min(rounds, 3));
    }

    private void report(int rounds) {
        System.out.printf("Medians of %d pods:%n", rounds);
        for (Mode mode : Mode.values()) {
            System.out.printf(
                    "%-9s first IDs %5d ms after the pod's creation %s, and %4d ms after connect. RSS %.1f MiB, of which %.1f are not shared.%n",
                    mode,
                    median(mode, Start::podMs),
                    Arrays.toString(all(mode, Start::podMs)),
                    median(mode, Start::connectMs),
                    median(mode, Start::rssKib) / 1024.0,
                    median(mode, Start::privateKib) / 1024.0);
        }
        System.out.printf(
                "Embedded: first IDs after %d ms %s, beside the sidecar's %d ms %s. Ratio %.2f. Target: 0.5.%n",
                median(Mode.Embedded, Start::connectMs),
                Arrays.toString(all(Mode.Embedded, Start::connectMs)),
                median(Mode.Sidecar, Start::sidecarMs),
                Arrays.toString(all(Mode.Sidecar, Start::sidecarMs)),
                (double) median(Mode.Embedded, Start::connectMs) / median(Mode.Sidecar, Start::sidecarMs));
        for (Mode base : List.of(Mode.NoFirn, Mode.Sidecar)) {
            System.out.printf(
                    "Embedded: %.1f MiB of RSS more than the program in mode %s, of which %.1f are not shared. Target: 10.%n",
                    (median(Mode.Embedded, Start::rssKib) - median(base, Start::rssKib)) / 1024.0,
                    base,
                    (median(Mode.Embedded, Start::privateKib) - median(base, Start::privateKib)) / 1024.0);
        }
    }

    private Start start(Mode mode, String name) {
        String command = JavaToolbox.command(FirstIds.class, JavaToolbox.EMBEDDED)
                + (mode == Mode.NoFirn ? "" : " orders tickets");
        var pod = shop.cluster()
                .client()
                .resource(JavaToolbox.podManifest(name, mode.annotations(), mode.env(), command))
                .inNamespace(shop.name());
        Waits.pass(SETTLING);
        long createdAtMs = System.currentTimeMillis();
        pod.create();
        long sidecarMs = mode == Mode.Sidecar ? InPod.ageAtFirstIdsMs(awaitProcess(name, "dev.firn.sidecar.Main")) : 0;
        Footprint program = awaitProcess(name, FirstIds.class.getName());
        // Reading the log takes CPU from the program, so that waits until it should be done.
        Waits.pass(SETTLING);
        Waits.until(name + " has drawn", () -> assertThat(log(name)).contains("Drew "));
        String[] drew = log(name).replaceAll("(?s).*Drew (\\d+ \\d+).*", "$1").split(" ", -1);
        Start start = new Start(
                Long.parseLong(drew[1]) - createdAtMs,
                Long.parseLong(drew[0]),
                sidecarMs,
                kib(program.rssMib()),
                kib(program.privateMib()));
        shop.kubectl("delete", "pod", name).run();
        return start;
    }

    /** The heap is small and fixed, since the JVM's own sizing of it would swamp the difference. */
    private void measureSpring(int pods) throws IOException {
        TicketsExample service = TicketsExample.deploy(shop);
        shop.kubectl(
                        "set",
                        "env",
                        "deployment/tickets",
                        "JDK_JAVA_OPTIONS=-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xmn8m -Xms64m -Xmx64m")
                .run();
        long[] withSidecar = springRssKib(service, pods);
        service.switchTo("embedded");
        long[] embedded = springRssKib(service, pods);
        System.out.printf(
                "Embedded: %.1f MiB of RSS more in the Spring example than with a sidecar (KiB: %s and %s). Target: 10.%n",
                (InPod.median(embedded) - InPod.median(withSidecar)) / 1024.0,
                Arrays.toString(embedded),
                Arrays.toString(withSidecar));
    }

    private long[] springRssKib(TicketsExample service, int pods) {
        long[] rssKib = new long[pods];
        for (int i = 0; i < pods; i++) {
            new Workload(shop, "tickets").roll();
            service.call("POST", "/tickets");
            Waits.pass(SETTLING);
            rssKib[i] = kib(
                    awaitProcess(service.pod().getMetadata().getName(), "dev.firn.examples.tickets.TicketsApplication")
                            .rssMib());
        }
        return rssKib;
    }

    private String log(String pod) {
        return shop.kubectl("logs", pod, "-c", "app").run();
    }

    private static Footprint awaitProcess(String pod, String mainClass) {
        List<Footprint> found = new ArrayList<>();
        InPod.soon(
                () -> Footprint.ofThoseRunning(mainClass).stream()
                        .filter(process -> process.hasInEnvironment("HOSTNAME=" + pod + "\0"))
                        .anyMatch(found::add),
                Duration.ofMillis(100));
        return found.get(0);
    }

    private long median(Mode mode, ToLongFunction<Start> figure) {
        return InPod.median(all(mode, figure));
    }

    private long[] all(Mode mode, ToLongFunction<Start> figure) {
        return starts.get(mode).stream().mapToLong(figure).toArray();
    }

    private static long kib(double mib) {
        return Math.round(mib * 1024);
    }
}
