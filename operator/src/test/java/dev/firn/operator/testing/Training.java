package dev.firn.operator.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.RangeGrant;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.WorkerGrant;
import dev.firn.model.settings.Kind;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;

/** The workload behind the {@code train} script. Its arguments are the operator's command line. */
public final class Training {
    private static final String TOKEN = "0".repeat(32);

    private Training() {}

    /** It exits by hand, since Fabric8 and the stand-in leave threads running. */
    public static void main(String[] command) {
        try {
            train(command);
            System.exit(0);
        } catch (IOException | RuntimeException | AssertionError failure) {
            failure.printStackTrace(System.err);
            System.exit(1);
        }
    }

    private static void train(String[] command) throws IOException {
        try (StandInApiServer api = new StandInApiServer(request -> {});
                Replica replica = new Replica(List.of(command), api)) {
            ResourceKey orders = declare(api, replica, Kind.IdGenerator, "orders", "{}");
            ResourceKey tickets = declare(api, replica, Kind.SegmentPool, "tickets", "{}");

            OptionalInt workerId = OptionalInt.of(
                    ((WorkerGrant) replica.ask(firstGrant(orders))).window().workerId());
            assertThat(replica.ask(new Request.Grant(orders, TOKEN, workerId, 0, 0)))
                    .isInstanceOf(WorkerGrant.class);
            assertThat(replica.ask(new Request.Release(orders, TOKEN, workerId, 0)))
                    .isEqualTo(new Reply.Released());
            // A pool that starts from the date grants nothing in its first 10 s.
            await().atMost(Duration.ofMinutes(1)).until(() -> replica.ask(firstGrant(tickets)) instanceof RangeGrant);
            assertThat(replica.ask(firstGrant(new ResourceKey("shop", "missing"))))
                    .isInstanceOf(Refusal.class);
            assertThat(replica.admitsAPod()).isTrue();
            assertThat(replica.get("/metrics")).contains("firn_workers_leased");
        }
    }

    public static void create(StandInApiServer api, Kind kind, String name, String spec) {
        api.client()
                .resource("---\n{apiVersion: firn.dev/v1alpha1, kind: %s, metadata: {name: %s}, spec: %s}"
                        .formatted(kind, name, spec))
                .inNamespace("shop")
                .create();
    }

    /** Returns once the replica serves it. */
    public static ResourceKey declare(StandInApiServer api, Replica replica, Kind kind, String name, String spec) {
        create(api, kind, name, spec);
        await().atMost(Duration.ofMinutes(1)).until(() -> replica.ask(new Request.Lookup(name)) instanceof Reply.Found);
        return new ResourceKey("shop", name);
    }

    public static Request.Grant firstGrant(ResourceKey resource) {
        return new Request.Grant(resource, TOKEN, OptionalInt.empty(), 0, 0);
    }
}
