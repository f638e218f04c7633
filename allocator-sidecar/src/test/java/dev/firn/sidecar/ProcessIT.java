package dev.firn.sidecar;

import static dev.firn.sidecar.testing.TestOperator.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.core.protocol.Request;
import dev.firn.sidecar.testing.Connection;
import dev.firn.sidecar.testing.Ids;
import dev.firn.sidecar.testing.Load;
import dev.firn.sidecar.testing.MainProcess;
import dev.firn.sidecar.testing.Pod;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ProcessIT extends ProcessFixture {
    @Test
    void servesAloneOnItsFolderAndReleasesOnSigterm() throws IOException {
        Pod pod = new Pod(folder, "orders, tickets", https).with(Map.of("FIRN_SOCKETS_ONLY", "true"));
        try (MainProcess sidecar = pod.start();
                MainProcess second = pod.launch()) {
            assertThat(second.awaitExit()).isEqualTo(1);
            assertThat(second.log()).contains("locked by another sidecar");
            assertThatThrownBy(() -> Connection.to(pod.port())).hasCauseInstanceOf(ConnectException.class);
            assertThat(operator.heldWorkers(ORDERS)).hasSize(1);
            Load load = new Load(pod.socket(), "/v1/ids/orders?count=1000");
            load.awaitMoreReplies(200);

            assertThat(sidecar.terminate()).isZero();

            long highest =
                    load.stop().stream().flatMapToLong(LongStream::of).max().orElseThrow();
            assertThat(operator.heldWorkers(ORDERS)).isEmpty();
            assertThat(operator.requests())
                    .filteredOn(
                            request -> ((Request.OfHolder) request).resource().equals(ORDERS))
                    .last()
                    .isInstanceOfSatisfying(
                            Request.Release.class,
                            release -> assertThat(release.unusedFromMs())
                                    .isGreaterThan(Ids.timeOf(highest).toEpochMilli()));
            assertThat(sidecar.log().lines())
                    .as("only its own lines, and none per request")
                    .allMatch(line -> line.matches("\\S+Z (INFO|WARN) .*"))
                    .hasSizeLessThan(10);
        }
    }

    @Test
    void exitsOnABadSettingAndNamesIt() throws IOException {
        try (MainProcess sidecar = new Pod(folder, "orders", https)
                .with(Map.of("FIRN_PORT", "80\nforged"))
                .launch()) {
            assertThat(sidecar.awaitExit()).isEqualTo(1);
            assertThat(sidecar.log())
                    .contains("FIRN_PORT", "a port from 1 to 65534")
                    .hasLineCount(1);
        }
    }

    @Test
    void readsClockHealthFromTheKernel() throws IOException {
        Pod pod = new Pod(folder, "orders", https);
        try (MainProcess sidecar = pod.start()) {
            assertThat(pod.get("/v1/status").json().getJsonObject("clock").getString("health"))
                    .isIn("Synchronized", "Unsynchronized");
            assertThat(sidecar.log()).containsPattern("Clock health is .*the kernel");
        }
    }

    @Test
    void staysWithinItsMemoryUnderOverloadAndRecovers() throws IOException {
        Pod pod = new Pod(folder, "orders, tickets", https);
        List<Connection> flood = new ArrayList<>();
        try (MainProcess sidecar = pod.start()) {
            Load load = new Load(pod.socket(), "/v1/ids/orders?count=100000");
            load.awaitMoreReplies(20);
            Ids.assertRisingAndUnique(load.stop());
            assertThat(load.errors()).isEmpty();

            // None of these reads its replies.
            for (int i = 0; i < 1_800; i++) {
                flood.add(Connection.to(pod.socket()).send(Connection.request("GET", "/v1/ids/tickets?count=100000")));
            }
            for (int i = 0; i < 200; i++) {
                flood.add(Connection.to(pod.socket())
                        .offer(Connection.request("GET", "/v1/ids/orders?count=10")
                                .repeat(5_000)));
            }
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> Connection.get(pod.port() + 1, "/metrics")
                            .body()
                            .contains("firn_waiting_callers{resource=\"shop/tickets\"} 0\n"));
            assertThat(pod.get("/v1/ids/orders").id()).isPositive();
            flood.forEach(Connection::close);

            await().atMost(Duration.ofSeconds(60))
                    .untilAsserted(() -> assertThat(
                                    pod.get("/v1/ids/tickets?count=100000").ids())
                            .hasSize(100_000));
            assertThat(sidecar.peakResidentMiB()).isLessThan(128);
            assertThat(sidecar.log()).doesNotContain("Unexpected", "Exception", "Error");
        } finally {
            flood.forEach(Connection::close);
        }
    }
}
