package dev.firn.embedded;

import dev.firn.client.Builders;
import dev.firn.client.Firn;
import dev.firn.sidecar.testing.HttpsOperator;
import dev.firn.sidecar.testing.TestOperator;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the webhook gives an embedded pod, with the real granter behind HTTPS as its operator. */
public final class PodFixture implements AutoCloseable {
    private static HttpsOperator.Identity identity;

    public final TestOperator operator = new TestOperator();
    final HttpsOperator server;
    final Path tokenFile;
    final Map<String, String> environment;

    private static synchronized HttpsOperator.Identity sharedIdentity(Path dir) throws Exception {
        if (identity == null) {
            identity = HttpsOperator.Identity.create(dir);
        }
        return identity;
    }

    public PodFixture(Path dir) throws Exception {
        server = HttpsOperator.serving(sharedIdentity(dir), operator);
        tokenFile = Files.writeString(dir.resolve("token"), "first\n");
        environment = new HashMap<>(server.environment(tokenFile));
        environment.putAll(Map.of(
                "FIRN_MODE",
                "embedded",
                "FIRN_IDS",
                "orders=shop/orders,tickets=shop/tickets",
                "FIRN_CHECKPOINT_DIR",
                dir.resolve("checkpoints").toString()));
    }

    public Firn connect() {
        return Builders.in(environment).connect();
    }

    List<Integer> heldWorkers() {
        return operator.heldWorkers(TestOperator.ORDERS);
    }

    @Override
    public void close() {
        server.close();
        operator.close();
    }
}
