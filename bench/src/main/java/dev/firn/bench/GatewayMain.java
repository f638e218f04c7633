package dev.firn.bench;

import static java.util.Objects.requireNonNull;

import dev.firn.model.Bindings;
import dev.firn.model.SidecarPorts;
import dev.firn.model.settings.Ordering;
import dev.firn.sidecar.Gateway;
import dev.firn.sidecar.GatewayOptions;
import dev.firn.sidecar.testing.TestOperator;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** Runs the gateway that is measured. Its grants come from the real granter, over a store in memory. */
public final class GatewayMain {
    static final String KEY = "the-secret-of-the-benchmark";
    static final String POOL = "pool";
    static final String ORDERED_POOL = "ordered";

    private GatewayMain() {}

    public static void main(String[] args) throws IOException {
        Path keys = Files.writeString(
                Path.of("keys.yaml"),
                "bench: {secrets: [%s], names: [%s, %s], limits: {idsPerSecond: 1000000000}}"
                        .formatted(KEY, POOL, ORDERED_POOL));
        GatewayOptions options = new GatewayOptions(
                Bindings.parse(POOL + "," + ORDERED_POOL, "shop"),
                Path.of("checkpoint").toAbsolutePath(),
                "127.0.0.1",
                "127.0.0.1",
                new SidecarPorts(Integer.parseInt(args[0])),
                Optional.empty(),
                Optional.of(keys),
                Optional.empty(),
                Duration.ZERO,
                /* showsNames= */ false);
        try (TestOperator operator = new TestOperator()) {
            operator.declare(requireNonNull(options.bindings().byName().get(POOL)), SidecarMain.FAST_POOL);
            operator.declare(
                    requireNonNull(options.bindings().byName().get(ORDERED_POOL)),
                    SidecarMain.FAST_POOL.withOrdering(Ordering.Global));
            try (Gateway gateway = Gateway.start(options, operator)) {
                gateway.awaitIds(Duration.ofSeconds(30)).ifPresent(refusal -> {
                    throw new IllegalStateException(refusal.detail());
                });
                System.out.println("Ready");
                // Standard input closes when the parent process ends, and the gateway then stops too.
                System.in.transferTo(OutputStream.nullOutputStream());
            }
        }
    }
}
