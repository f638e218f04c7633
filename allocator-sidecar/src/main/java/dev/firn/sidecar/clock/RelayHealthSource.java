package dev.firn.sidecar.clock;

import static dev.firn.issuer.clock.RelayProtocol.TIMEOUT_MS;
import static java.util.stream.Collectors.toMap;

import dev.firn.issuer.allocator.ClockHealth;
import dev.firn.issuer.clock.ClockHealthSource;
import dev.firn.issuer.clock.RelayProtocol;
import dev.firn.model.Clock;
import dev.firn.sidecar.http.BoundedBody;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.json.JsonObject;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Clock health from the node's {@link ChronyRelay}. */
public final class RelayHealthSource implements ClockHealthSource {

    private static final int MAX_REPORT_BYTES = 4_096;

    private final HttpClient client;
    private final InetSocketAddress relay;
    private final Clock clock;

    public RelayHealthSource(Vertx vertx, InetSocketAddress relay, Clock clock) {
        this.client = vertx.createHttpClient(
                new HttpClientOptions()
                        .setKeepAlive(false)
                        .setConnectTimeout(TIMEOUT_MS)
                        .setIdleTimeout(TIMEOUT_MS)
                        .setIdleTimeoutUnit(TimeUnit.MILLISECONDS),
                // No connection is kept, so none needs a timer to expire it.
                new PoolOptions().setMaxWaitQueueSize(1).setCleanerPeriod(0));
        this.relay = relay;
        this.clock = clock;
    }

    @Override
    public CompletableFuture<ClockHealth> read() {
        return client.request(HttpMethod.GET, relay.getPort(), relay.getHostString(), RelayProtocol.PATH)
                .compose(request -> request.send().compose(this::judge))
                .timeout(TIMEOUT_MS, TimeUnit.MILLISECONDS)
                .otherwise(failure -> RelayProtocol.noReport(relay.getHostString(), relay.getPort(), failure))
                .toCompletionStage()
                .toCompletableFuture();
    }

    private Future<ClockHealth> judge(HttpClientResponse response) {
        return BoundedBody.read(response, MAX_REPORT_BYTES)
                .map(JsonObject::new)
                .map(body -> RelayProtocol.health(response.statusCode(), asText(body), clock.wallMs()));
    }

    static Map<String, String> asText(JsonObject body) {
        return body.stream().collect(toMap(Map.Entry::getKey, member -> String.valueOf(member.getValue())));
    }
}
