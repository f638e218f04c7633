package dev.firn.sidecar;

import static dev.firn.sidecar.testing.TestOperator.ORDERS;
import static dev.firn.sidecar.testing.TestOperator.TICKETS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.issuer.transport.GrantTransport;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.WorkerGrant;
import dev.firn.model.settings.PoolSettings;
import dev.firn.sidecar.testing.Connection;
import dev.firn.sidecar.testing.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LifecycleTest extends EmbeddedSidecarFixture {
    private static final GrantTransport DOWN = request -> CompletableFuture.failedFuture(new IOException("no route"));

    @Test
    void holdsStartupUntilEveryNameHasHadIds() {
        Sidecar sidecar = start(options("orders, late"), operator);
        await().untilAsserted(
                        () -> Connection.get(port + 1, "/startupz").assertProblem(503, "UnknownResource", "late"));
        assertThat(sidecar.awaitIds(Duration.ofMillis(20)).map(Refusal::reason)).contains("UnknownResource");
        assertThat(Connection.get(port + 1, "/livez").status()).isEqualTo(200);

        operator.declare(new ResourceKey("shop", "late"), PoolSettings.DEFAULT);

        assertThat(sidecar.awaitIds(Duration.ofSeconds(30))).isEmpty();
        assertThat(Connection.get(port + 1, "/startupz").status()).isEqualTo(200);
        assertThat(logLines)
                .filteredOn(line -> line.contains("shop/late"))
                .satisfiesExactly(
                        line -> assertThat(line).contains("WARN", "UnknownResource"),
                        line -> assertThat(line).contains("answers again"));
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "Only Linux has a boot ID, without which no checkpoint is trusted")
    void resumesACrashedSidecarsGrantsWithoutTheOperator() throws IOException {
        startWithIds("orders, tickets");
        long order = get("/v1/ids/orders?count=50000").ids()[49_999];
        long ticket = get("/v1/ids/tickets").id();
        Path crashed = Files.createDirectories(folder.resolve("b/checkpoint")).getParent();
        for (String file : List.of("checkpoint/shop.orders", "checkpoint/shop.tickets")) {
            Files.copy(folder.resolve(file), crashed.resolve(file));
        }
        int otherPort = Ports.free();

        start(options("orders, tickets", crashed, otherPort), DOWN);

        assertThat(Connection.get(otherPort + 1, "/startupz").status()).isEqualTo(200);
        assertThat(Connection.get(otherPort, "/v1/ids/orders").id()).isGreaterThan(order);
        assertThat(Connection.get(otherPort, "/v1/ids/tickets").id()).isGreaterThan(ticket);
    }

    @Test
    void issuesNothingFromADamagedCheckpoint() throws IOException {
        startWithIds("tickets").close();
        Path checkpoint = folder.resolve("checkpoint").resolve(TICKETS.ledgerName());
        byte[] bytes = Files.readAllBytes(checkpoint);
        bytes[bytes.length - 10] ^= 1;
        Files.write(checkpoint, bytes);

        start(options("tickets"), DOWN);

        get("/v1/ids/tickets").assertProblem(503, "OperatorUnavailable", "no route");
        assertThat(Connection.get(port + 1, "/startupz").status()).isEqualTo(503);
    }

    @Test
    void releasesOnCloseAndCarriesOnAboveAfterARestart() {
        Sidecar first = startWithIds("orders");
        long last = get("/v1/ids/orders?count=100000").ids()[99_999];

        first.close();

        assertThat(operator.heldWorkers(ORDERS)).isEmpty();
        assertThat(socket()).doesNotExist();
        assertThat(redisSocket()).doesNotExist();
        assertThat(logLines).anyMatch(line -> line.contains("released workerId"));
        startWithIds("orders");
        assertThat(get("/v1/ids/orders").id()).isGreaterThan(last);
    }

    @Test
    void afterPreStopItStaysInTouchWithTheOperatorAndServesUntilItStops() {
        Sidecar sidecar = startWithIds("orders, tickets");
        long before = get("/v1/ids/orders").id();

        assertThat(Connection.get(port + 1, "/prestop").status()).isEqualTo(200);

        await().untilAsserted(() -> assertThat(operator.requests())
                .filteredOn(Request.Lookup.class::isInstance)
                .hasSizeGreaterThan(1)
                .containsOnly(new Request.Lookup("orders")));
        assertThat(get("/v1/ids/orders").id()).isGreaterThan(before);
        assertThat(operator.heldWorkers(ORDERS)).hasSize(1);
        sidecar.close();
        assertThat(operator.heldWorkers(ORDERS)).isEmpty();
    }

    @Test
    void retriesAReleaseThatFails() {
        AtomicBoolean failedOnce = new AtomicBoolean();
        Sidecar sidecar = start(
                options("orders"),
                request -> request instanceof Request.Release && !failedOnce.getAndSet(true)
                        ? DOWN.send(request)
                        : operator.send(request));
        get("/v1/ids/orders").id();

        sidecar.close();

        assertThat(failedOnce).isTrue();
        assertThat(operator.heldWorkers(ORDERS)).isEmpty();
    }

    @Test
    void waitsForABusyOperatorToTakeItsRelease() {
        Sidecar sidecar = start(
                options("orders"),
                request -> request instanceof Request.Release
                        ? CompletableFuture.supplyAsync(
                                () -> operator.send(request).join(),
                                CompletableFuture.delayedExecutor(4, TimeUnit.SECONDS))
                        : operator.send(request));
        get("/v1/ids/orders").id();

        sidecar.close();

        assertThat(operator.heldWorkers(ORDERS)).isEmpty();
    }

    @Test
    void letsAGrantInFlightLandBeforeReleasingIt() {
        CompletableFuture<Reply> granted = new CompletableFuture<>();
        Sidecar sidecar = start(
                options("orders"),
                request -> request instanceof Request.Release
                        ? operator.send(request)
                        : granted.completeAsync(
                                () -> operator.send(request).join(),
                                CompletableFuture.delayedExecutor(300, TimeUnit.MILLISECONDS)));

        sidecar.close();

        assertThat(granted.join()).isInstanceOf(WorkerGrant.class);
        assertThat(operator.heldWorkers(ORDERS)).isEmpty();
    }

    @Test
    void refusesWaitingCallersAndStopsThoughTheOperatorNeverAnswers() {
        Sidecar sidecar = start(options("orders"), request -> new CompletableFuture<>());
        Connection waiting = connect().send(Connection.request("GET", "/v1/ids/orders"));
        await().until(() -> metrics().contains("firn_waiting_callers{resource=\"shop/orders\"} 1\n"));

        sidecar.close();

        waiting.read().assertProblem(503, "ShuttingDown", "stopping");
    }

    @Test
    void replacesALeftoverSocketWithOneThatAnyUserCanUse() throws IOException {
        Files.writeString(socket(), "left over");
        Files.writeString(redisSocket(), "left over");

        startWithIds("orders");

        for (Path socket : List.of(socket(), redisSocket())) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(socket)))
                    .isEqualTo("rw-rw-rw-");
        }
        assertThat(connectRedis().incr("orders")).isPositive();
        assertThat(get("/v1/ids/orders").id()).isPositive();
    }

    @Test
    void refusesASecondSidecarBeforeItTouchesTheSocket() {
        startWithIds("orders");

        assertThatThrownBy(() -> start(options("orders", folder, Ports.free()), operator))
                .isInstanceOf(StartException.class)
                .hasMessageContainingAll("locked by another sidecar", "choose another folder");
        assertThat(get("/v1/ids/orders").id()).isPositive();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void leavesNothingBehindWhenAPortIsTaken(int offset) throws IOException {
        try (ServerSocket taken = new ServerSocket(port + offset, 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(() -> start(options("orders"), operator))
                    .isInstanceOf(StartException.class)
                    .hasMessageContainingAll("port " + taken.getLocalPort(), "choose another port");
        }

        await().until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().matches("vert\\.?x.*")));
        assertThat(operator.requests()).isEmpty();
        startWithIds("orders");
    }

    @Test
    void namesAFolderThatItCannotUse() throws IOException {
        Path file = Files.createFile(folder.resolve("file"));

        assertThatThrownBy(() -> start(options("orders", folder.resolve("x".repeat(100)), port), operator))
                .isInstanceOf(StartException.class)
                .hasMessageContainingAll("too long", "shorter path");
        assertThatThrownBy(() -> start(options("orders", file, port), operator))
                .isInstanceOf(StartException.class)
                .hasMessageContainingAll(file.toString(), "this user can write");
    }
}
