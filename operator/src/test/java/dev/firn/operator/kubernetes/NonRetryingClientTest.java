package dev.firn.operator.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.firn.granter.store.Store;
import dev.firn.granter.store.StoreException;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real API server cannot be made to fail on cue, so a stand-in counts the requests. */
class NonRetryingClientTest {
    @ParameterizedTest
    @ValueSource(ints = {429, 500, 504})
    void sendsAFailedWriteOnceAndReportsItAsInDoubt(int status) throws IOException {
        AtomicInteger requests = new AtomicInteger();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            requests.incrementAndGet();
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
        });
        server.start();
        Config config = new ConfigBuilder(Config.empty())
                .withMasterUrl("http://127.0.0.1:" + server.getAddress().getPort())
                .build();
        try (NonRetryingClient api = new NonRetryingClient(config, Clock.SYSTEM)) {
            Store store = new KubernetesStore(api, "firn-system");
            ResourceKey orders = new ResourceKey("shop", "orders");
            WorkerLease lease = WorkerLease.blank(0, 1);
            assertThatThrownBy(() -> store.updateLease(orders, new Stored<>("uid", "1", lease), lease))
                    .isInstanceOf(StoreException.class);
            assertThat(requests).hasValue(1);
        } finally {
            server.stop(0);
        }
    }
}
