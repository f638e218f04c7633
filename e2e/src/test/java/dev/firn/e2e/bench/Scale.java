package dev.firn.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.crds.FirnResource;
import dev.firn.e2e.harness.Waits;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.Kind;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Many resources, half of each kind, with 10 holders each. A pod holds from 10 resources. */
final class Scale {
    private static final int HOLDERS_EACH = 10;
    private static final int CONNECTIONS = 200;

    private Scale() {}

    /** Argument: how many resources. */
    public static void main(String[] args) throws GeneralSecurityException, IOException {
        int count = Integer.parseInt(args[0]);
        Fixtures fixtures = new Fixtures();
        List<Footprint> operators = Footprint.ofOperators();
        List<String> tokens = Fixtures.inParallel(count, i -> fixtures.podToken("pod-" + i));
        Holders holders = new Holders(fixtures.client, CONNECTIONS);

        long startCpuMs = cpuMs(operators);
        long startNs = System.nanoTime();
        List<ResourceKey> resources = Fixtures.inParallel(
                count,
                i -> i % 2 == 0
                        ? fixtures.declare(Kind.IdGenerator, "resource-" + i, "{}")
                        : fixtures.declare(Kind.SegmentPool, "resource-" + i, "{start: 1}"));
        Waits.until(
                "every resource is ready",
                () -> assertThat(Stream.of(Kind.values())
                                .flatMap(kind -> fixtures
                                        .client
                                        .resources(FirnResource.type(kind))
                                        .inNamespace(Fixtures.NAMESPACE)
                                        .list()
                                        .getItems()
                                        .stream()))
                        .noneMatch(resource -> resource.conditions().isEmpty()));
        double readyS = (System.nanoTime() - startNs) / 1e9;
        for (int i = 0; i < count * HOLDERS_EACH; i++) {
            holders.add(resources.get(i / HOLDERS_EACH), tokens.get(i % count));
        }
        holders.acquire();
        double servedS = (System.nanoTime() - startNs) / 1e9;
        long servedCpuMs = cpuMs(operators);
        holders.hold(Duration.ofMinutes(1));

        System.out.printf(
                "%d resources and %d holders: all ready in %.1f s, and all served in %.1f s, with %.1f s of operator CPU; %.1f s in the next minute; peak RSS %.0f MiB a replica; refusals %s.%n",
                count,
                count * HOLDERS_EACH,
                readyS,
                servedS,
                (servedCpuMs - startCpuMs) / 1e3,
                (cpuMs(operators) - servedCpuMs) / 1e3,
                operators.stream().mapToDouble(Footprint::peakRssMib).max().orElseThrow(),
                holders.refusals());
        System.exit(0);
    }

    /** Fails if a replica has restarted. */
    private static long cpuMs(List<Footprint> operators) {
        return operators.stream().mapToLong(Footprint::cpuMs).sum();
    }
}
