package dev.firn.sidecar;

import static dev.firn.sidecar.testing.TestOperator.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.model.protocol.Request;
import dev.firn.sidecar.testing.Connection;
import dev.firn.sidecar.testing.Ids;
import dev.firn.sidecar.testing.Load;
import dev.firn.sidecar.testing.MainProcess;
import dev.firn.sidecar.testing.Pod;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ProcessIT extends ProcessFixture {
    @Test
    void servesAloneOnItsFolderReadsTheKernelsClockAndReleasesOnSigterm() throws IOException {
        Pod pod = new Pod(folder, "orders, tickets", https).with(Map.of("FIRN_SOCKETS_ONLY", "true"));
        try (MainProcess sidecar = pod.start();
                MainProcess second = pod.launch()) {
            assertThat(second.awaitExit()).isEqualTo(1);
            assertThat(second.log()).contains("locked by another sidecar");
            for (int port : List.of(pod.port(), pod.port() + 2)) {
                assertThatThrownBy(() -> Connection.to(port)).hasCauseInstanceOf(ConnectException.class);
            }
            assertThat(pod.get("/v1/status").json().getJsonObject("clock").getString("health"))
                    .as("adjtimex")
                    .isIn("Synchronized", "Unsynchronized");
            assertThat(sidecar.log()).containsPattern("Clock health is .*the kernel");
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
            assertThat(sidecar.log())
                    .as("what it logs while the JVM exits")
                    .contains("released workerId")
                    .endsWith(" INFO Stopped\n");
        }
    }

    @Test
    void resumesWithNoNetworkAddressAndLooksUpNoHostName() throws Exception {
        Pod pod = new Pod(folder, "orders", https).with(Map.of("FIRN_SOCKETS_ONLY", "true"));
        long before;
        try (MainProcess sidecar = pod.start()) {
            before = pod.get("/v1/ids/orders").ids()[0];
            sidecar.kill();
        }
        // Nothing writes to this pipe, so a lookup would never end.
        Path hosts = folder.resolve("hosts");
        assertThat(new ProcessBuilder("mkfifo", hosts.toString()).start().waitFor())
                .isZero();
        List<String> command = new ArrayList<>(List.of("unshare", "--map-root-user", "--net"));
        command.addAll(MainProcess.command(List.of("-Djdk.net.hosts.file=" + hosts)));

        try (MainProcess sidecar = pod.launch(command)) {
            await().atMost(Duration.ofSeconds(60)).until(() -> sidecar.log().contains("Serving"));
            assertThat(pod.get("/v1/ids/orders").ids()[0]).isGreaterThan(before);
        }
    }

    @Test
    void exitsOnABadSettingAndNamesIt() throws IOException {
        try (MainProcess sidecar = new Pod(folder, "orders", https)
                .with(Map.of("FIRN_PORT", "80\nforged"))
                .launch()) {
            assertThat(sidecar.awaitExit()).isEqualTo(1);
            assertThat(sidecar.log())
                    .contains("FIRN_PORT", "a port from 1 to 65533")
                    .hasLineCount(1);
        }
    }
}
