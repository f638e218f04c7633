package dev.firn.operator.health;

import dev.firn.model.Clock;
import dev.firn.operator.server.HttpsServers;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;

/**
 * Fails when the port for sidecars or the webhook's port refuses connections, or when their event loop is blocked.
 *
 * <p>It makes no TLS handshake, and a slow connection passes. A crowd of sidecars therefore cannot make a replica
 * unready, which would only send the whole crowd to the next replica.
 */
@Liveness
@Readiness
@Singleton
final class ListenerCheck implements HealthCheck {
    static final Duration STALL_LIMIT = Duration.ofSeconds(60);

    private static final int CONNECT_TIMEOUT_MS = 500;

    private final Supplier<List<InetSocketAddress>> addresses;
    private final LongSupplier eventLoopTicks;
    private final StallDetector stall;

    @Inject
    ListenerCheck(HttpsServers servers) {
        this(servers::localAddresses, servers::eventLoopTicks, Clock.SYSTEM);
    }

    ListenerCheck(Supplier<List<InetSocketAddress>> addresses, LongSupplier eventLoopTicks, Clock clock) {
        this.addresses = addresses;
        this.eventLoopTicks = eventLoopTicks;
        this.stall = new StallDetector(clock, STALL_LIMIT);
    }

    @Override
    public HealthCheckResponse call() {
        HealthCheckResponseBuilder response =
                HealthCheckResponse.named("listeners").up();
        for (InetSocketAddress address : addresses.get()) {
            if (refusesConnections(address)) {
                response.down().withData("port " + address.getPort(), "closed");
            }
        }
        if (stall.isStalled(eventLoopTicks.getAsLong(), true)) {
            response.down().withData("event loop", "blocked");
        }
        return response.build();
    }

    private static boolean refusesConnections(InetSocketAddress address) {
        try (Socket socket = new Socket()) {
            socket.connect(address, CONNECT_TIMEOUT_MS);
            return false;
        } catch (IOException failure) {
            return failure instanceof ConnectException;
        }
    }
}
