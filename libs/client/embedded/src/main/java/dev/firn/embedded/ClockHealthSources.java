package dev.firn.embedded;

import dev.firn.client.http.Address;
import dev.firn.client.http.Endpoint;
import dev.firn.client.http.HttpReply;
import dev.firn.client.http.HttpSession;
import dev.firn.client.http.Json;
import dev.firn.issuer.allocator.ClockHealth;
import dev.firn.issuer.clock.ClockHealthSource;
import dev.firn.issuer.clock.KernelHealthSource;
import dev.firn.issuer.clock.RelayProtocol;
import dev.firn.model.Clock;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** Chooses where an embedded holder learns the health of its node's clock. */
final class ClockHealthSources {
    private ClockHealthSources() {}

    /** Prefers the chrony relay. It asks the kernel only with the JVM's consent, since the JVM would otherwise print a warning. */
    static ClockHealthSource of(Optional<InetSocketAddress> chronyRelay) {
        if (chronyRelay.isPresent()) {
            Executor threads =
                    work -> new DaemonThreads("firn-clock").newThread(work).start();
            return () -> CompletableFuture.supplyAsync(() -> askRelay(chronyRelay.get()), threads);
        }
        return mayCallNativeCode()
                ? new KernelHealthSource()
                : () -> CompletableFuture.completedFuture(
                        ClockHealth.unknown(
                                "the chart's chrony relay is off, and asking the kernel needs Java 22 or newer with --enable-native-access=ALL-UNNAMED"));
    }

    private static ClockHealth askRelay(InetSocketAddress relay) {
        String ip = relay.getHostString();
        Address address = new Address.Tcp(ip.contains(":") ? "[" + ip + "]" : ip, relay.getPort(), Optional.empty());
        try (HttpSession session = new HttpSession(new Endpoint(List.of(address)))) {
            HttpReply reply = session.send(
                    RelayProtocol.PATH,
                    "",
                    "",
                    System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(RelayProtocol.TIMEOUT_MS));
            return RelayProtocol.health(reply.status(), Json.parse(reply.body()).texts(), Clock.SYSTEM.wallMs());
        } catch (IOException | IllegalArgumentException failure) {
            return RelayProtocol.noReport(ip, relay.getPort(), failure);
        }
    }

    /** The method that tells is newer than Java 17, hence the reflection. */
    private static boolean mayCallNativeCode() {
        try {
            return (boolean)
                    Module.class.getMethod("isNativeAccessEnabled").invoke(KernelHealthSource.class.getModule());
        } catch (ReflectiveOperationException olderJava) {
            return false;
        }
    }
}
