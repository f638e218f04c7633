package dev.firn.sidecar.clock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.firn.issuer.allocator.ClockHealth;
import dev.firn.issuer.allocator.ClockHealth.State;
import dev.firn.issuer.clock.TrackingReport;
import dev.firn.model.Clock;
import dev.firn.model.settings.ClockSettings;
import dev.firn.sidecar.http.BoundedServer;
import dev.firn.sidecar.net.ConnectionLimit;
import dev.firn.sidecar.net.EventLoop;
import dev.firn.sidecar.testing.Connection;
import dev.firn.sidecar.testing.HttpsOperator;
import dev.firn.sidecar.testing.MainProcess;
import dev.firn.sidecar.testing.Pod;
import dev.firn.sidecar.testing.Ports;
import dev.firn.sidecar.testing.TestOperator;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each state of a real chronyd, read directly and through the relay, beside what chronyc says. */
class ChronyIT {
    /** The daemon goes on measuring between one reading and the next. */
    private static final double TOLERANCE_MS = 50;

    private final EventLoop loop = new EventLoop();
    private final Vertx vertx = loop.vertx();
    private final Deque<Chronyd> daemons = new ArrayDeque<>();

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        daemons.forEach(Chronyd::close);
        loop.close();
    }

    @Test
    void synchronizedUntilItsLastMeasurementGoesStale() throws IOException {
        Chronyd chronyd = following("");

        assertAgrees(chronyd, report -> report.leapStatus().equals("Normal"), State.Synchronized, "chronyd");

        ClockHealth anHourOn =
                new ChronyClient(chronyd.commandPort()).tracking().health(System.currentTimeMillis() + 3_600_000);
        assertThat(anHourOn.state()).isEqualTo(State.Unsynchronized);
        assertThat(anHourOn.detail()).contains("last used a measurement 36");
    }

    @ParameterizedTest
    @ValueSource(ints = {5, -5})
    void fiveSecondsOff(int offsetS) throws IOException {
        assertAgrees(
                following("offset " + offsetS),
                report -> Math.abs(report.correctionMs() - offsetS * 1e3) < TOLERANCE_MS,
                State.Unsynchronized,
                "ms off");
    }

    @Test
    void withoutSources() throws IOException {
        assertAgrees(
                start("port 0"),
                report -> report.leapStatus().equals("Not synchronised"),
                State.Unsynchronized,
                "no usable source");
    }

    @Test
    void inLocalMode() throws IOException {
        assertAgrees(
                start("port 0", "local stratum 8"),
                report -> report.leapStatus().equals("Normal"),
                State.Unsynchronized,
                "local mode");
    }

    @Test
    void dead() throws Exception {
        Chronyd chronyd = start("port 0");
        chronyd.awaitReport(report -> true);

        chronyd.close();

        assertThat(chronyd.chronyc()).isEmpty();
        assertThatThrownBy(new ChronyClient(chronyd.commandPort())::tracking)
                .hasMessageContaining("no report from chronyd");
        ClockHealth relayed = throughRelay(chronyd);
        assertThat(relayed.state()).isEqualTo(State.Unknown);
        assertThat(relayed.detail()).contains("no report from chronyd");
    }

    @Test
    void requireSyncFollowsTheRelaysProcess() throws Exception {
        Chronyd chronyd = following("");
        chronyd.awaitReport(report -> report.leapStatus().equals("Normal"));
        int relayPort = Ports.free();
        Map<String, String> relaySettings = Map.of(
                "FIRN_RELAY_ADDRESS",
                "127.0.0.1",
                "FIRN_RELAY_PORT",
                "" + relayPort,
                "FIRN_CHRONY_PORT",
                "" + chronyd.commandPort());
        try (TestOperator operator = new TestOperator();
                HttpsOperator https = HttpsOperator.serving(HttpsOperator.Identity.create(folder), operator);
                MainProcess relay =
                        new MainProcess(folder, relaySettings, "chrony-relay").awaitProbe(relayPort, "/livez")) {
            operator.declare(
                    TestOperator.ORDERS,
                    TestOperator.generator(
                            new ClockSettings(ClockSettings.OnRollback.Continue, 100, 1_000, 5_000, true)));
            Pod pod = new Pod(folder, "orders", https).with(Map.of("FIRN_CHRONY_RELAY", "127.0.0.1:" + relayPort));
            try (MainProcess sidecar = pod.start()) {
                assertThat(pod.get("/v1/ids/orders").id()).isPositive();
                JsonObject clock = pod.get("/v1/status").json().getJsonObject("clock");
                assertThat(clock.getString("health")).isEqualTo("Synchronized");
                assertThat(clock.getDouble("errorBoundMs")).isPositive();
                assertThat(Connection.get(pod.port() + 1, "/metrics").body())
                        .contains("firn_clock_health{state=\"Synchronized\"} 1\n", "\nfirn_clock_error_bound_seconds ");
                Connection.get(relayPort, "/v1/sources").assertProblem(404, "BadRequest", "/v1/tracking");

                assertThat(relay.terminate()).isZero();

                await().atMost(Duration.ofSeconds(30))
                        .untilAsserted(() ->
                                pod.get("/v1/ids/orders").assertProblem(503, "ClockUnsynchronized", "chrony relay"));
                assertThat(sidecar.log()).contains("Clock health is Synchronized", "Clock health is Unknown");
            }
        }
    }

    private void assertAgrees(Chronyd chronyd, Predicate<Chronyd.Report> settled, State state, String detail)
            throws IOException {
        Chronyd.Report report = chronyd.awaitReport(settled);
        TrackingReport tracking = new ChronyClient(chronyd.commandPort()).tracking();

        assertThat(tracking.referenceId()).isEqualTo(report.referenceId());
        assertThat(tracking.stratum()).isEqualTo(report.stratum());
        assertThat(tracking.correctionMs()).isCloseTo(report.correctionMs(), within(TOLERANCE_MS));
        assertThat((double) tracking.referenceTimeMs()).isCloseTo(report.referenceTimeMs(), within(30_000.0));
        for (ClockHealth health : List.of(tracking.health(System.currentTimeMillis()), throughRelay(chronyd))) {
            assertThat(health.state()).isEqualTo(state);
            assertThat(health.detail()).contains(detail);
            if (report.stratum() == 9) {
                assertThat(health.errorBoundMs()).hasValueCloseTo(report.errorBoundMs(), within(TOLERANCE_MS));
            } else {
                assertThat(health.errorBoundMs()).isEmpty();
            }
        }
    }

    private ClockHealth throughRelay(Chronyd chronyd) {
        ChronyRelay relay = new ChronyRelay(vertx, new ChronyClient(chronyd.commandPort()), Clock.SYSTEM);
        int port = BoundedServer.listen(
                        loop,
                        SocketAddress.inetSocketAddress(0, "127.0.0.1"),
                        ConnectionLimit.forNetwork(),
                        ConnectionLimit.MAX_UNREAD_MS,
                        relay)
                .await()
                .actualPort();
        return new RelayHealthSource(vertx, InetSocketAddress.createUnresolved("127.0.0.1", port), Clock.SYSTEM)
                .read()
                .join();
    }

    /** A daemon at stratum 9, whose one source is another daemon on loopback. */
    private Chronyd following(String sourceOptions) throws IOException {
        int ntpPort = Ports.free();
        start("port " + ntpPort, "bindaddress 127.0.0.1", "allow 127.0.0.1", "local stratum 8")
                .awaitReport(report -> true);
        Chronyd follower =
                start("port 0", "server 127.0.0.1 port " + ntpPort + " iburst minpoll -4 maxpoll -4 " + sourceOptions);
        // The first few measurements leave a wide and fast-changing bound.
        follower.awaitReport(
                report -> report.stratum() == 9 && report.errorBoundMs() - Math.abs(report.correctionMs()) < 1);
        return follower;
    }

    private Chronyd start(String... directives) throws IOException {
        daemons.push(new Chronyd(folder, directives));
        return daemons.element();
    }
}
