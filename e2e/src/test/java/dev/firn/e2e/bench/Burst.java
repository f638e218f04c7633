package dev.firn.e2e.bench;

import dev.firn.crds.Leases;
import dev.firn.e2e.harness.Waits;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.Kind;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;

/** 1,000 holders acquire workerIds of one generator at once, and then keep them. */
final class Burst {
    private static final int HOLDERS = 1_000;
    private static final int ROUNDS = 3;
    private static final Duration COUNTED = Duration.ofMinutes(2);

    private Burst() {}

    public static void main(String[] args) throws GeneralSecurityException, IOException {
        Fixtures fixtures = new Fixtures();
        List<Lease> bare = Fixtures.inParallel(
                HOLDERS,
                i -> fixtures.client
                        .leases()
                        .inNamespace(Fixtures.NAMESPACE)
                        .resource(Leases.of(new ResourceKey("bare", "bare"), WorkerLease.blank(i, 1)))
                        .create());
        Holders holders = null;
        // Every round has new pods, connections and Leases. The first also meets code that has never run.
        for (int round = 1; round <= ROUNDS; round++) {
            String name = "round-" + round;
            ResourceKey generator = fixtures.declare(Kind.IdGenerator, name, "{}");
            holders = new Holders(fixtures.client, HOLDERS);
            for (String token : Fixtures.inParallel(HOLDERS, i -> fixtures.podToken(name + "-" + i))) {
                holders.add(generator, token);
            }
            Waits.pass(Duration.ofSeconds(3));

            long startNs = System.nanoTime();
            bare = bare.stream().map(lease -> renew(fixtures, lease)).toList();
            double serialS = (System.nanoTime() - startNs) / 1e9;
            startNs = System.nanoTime();
            List<Lease> renewed = bare;
            bare = Fixtures.inParallel(HOLDERS, i -> renew(fixtures, renewed.get(i)));
            double parallelS = (System.nanoTime() - startNs) / 1e9;

            long requests = fixtures.requests("leases|idledgers", "\\w+");
            long cpuMs = operatorCpuMs();
            double acquireS = holders.acquire().toMillis() / 1e3;
            System.out.printf(
                    "Round %d: %d holders acquired in %.1f s: %.1f x as many Lease updates in turn (%.1f s), %.1f x as many with 16 at once (%.1f s). Target: 4 x.%n",
                    round, HOLDERS, acquireS, acquireS / serialS, serialS, acquireS / parallelS, parallelS);
            System.out.printf(
                    "  Operator CPU %.1f s, %d requests for Leases and ledgers, refusals %s.%n",
                    (operatorCpuMs() - cpuMs) / 1e3,
                    fixtures.requests("leases|idledgers", "\\w+") - requests,
                    holders.refusals());
        }
        countWrites(fixtures, holders);
        System.exit(0);
    }

    private static void countWrites(Fixtures fixtures, Holders holders) {
        // Off the beat of the burst, so that the count covers whole periods.
        holders.hold(Duration.ofSeconds(30));
        String stored = "leases|idledgers|idgenerators|events";
        long writes = fixtures.requests(stored, "POST|PUT|PATCH|APPLY");
        holders.hold(COUNTED);
        System.out.printf(
                "Then %.2f writes per holder per minute. Target: 1.2.%n",
                (double) (fixtures.requests(stored, "POST|PUT|PATCH|APPLY") - writes) / HOLDERS / COUNTED.toMinutes());
    }

    private static Lease renew(Fixtures fixtures, Lease lease) {
        lease.getSpec().setRenewTime(Instant.now().atZone(ZoneOffset.UTC));
        return fixtures.client.resource(lease).update();
    }

    private static long operatorCpuMs() {
        return Footprint.ofOperators().stream().mapToLong(Footprint::cpuMs).sum();
    }
}
