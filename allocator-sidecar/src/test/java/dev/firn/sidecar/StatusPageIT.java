package dev.firn.sidecar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.testing.Specs;
import dev.firn.sidecar.testing.Connection;
import dev.firn.sidecar.testing.Programs;
import dev.firn.sidecar.testing.TestOperator;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The status page in Chromium. With {@code -Dscreenshot.write} it also renews the manual's picture. */
@Timeout(240)
class StatusPageIT extends EmbeddedSidecarFixture {
    private static final long START = 987_654_321_000L;

    @Test
    void showsGrantsBuffersRatesAndTheClockButNoCounter() throws Exception {
        operator.declare(TestOperator.TICKETS, Specs.poolFrom(START));
        operator.declare(new ResourceKey("shop", "seats"), Specs.pool(START, START + 9, 10));
        startWithIds("orders, order_id=orders, tickets, seats");
        get("/v1/ids/seats?count=10").ids();
        String order = get("/v1/ids/orders").body();
        await().atMost(Duration.ofMinutes(1)).until(() -> {
            get("/v1/ids/orders?count=120").ids();
            get("/v1/ids/tickets?count=35").ids();
            return get("/v1/status")
                            .json()
                            .getJsonObject("names")
                            .getJsonObject("tickets")
                            .getDouble("idsPerSecond")
                    > 0;
        });

        String text = render("--dump-dom")
                .replaceAll("(?s)<(script|style).*?</\\1>", "")
                .replaceAll("(<[^>]*>)+", "|");
        assertThat(text)
                .contains("2 of 3 resources have IDs", "shop/seats: PoolSpent", "|shop/seats|seats|No IDs|")
                .containsPattern(
                        "\\|shop/orders\\|orders, order_id\\|Serving\\|[\\d,.]+\\|\\d+\\|[\\d.]+ min\\|[\\d.]+ ms\\|Node\\|")
                .containsPattern("\\|shop/tickets\\|tickets\\|Serving\\|[\\d,.]+\\|[\\d,]+\\|")
                .containsPattern("Node clock[|\\s]+(Synchronized|Unsynchronized|Unknown)");
        String everything = text
                + Stream.of("/status", "/metrics", "/startupz")
                        .map(path -> Connection.get(port + 1, path).body())
                        .toList();
        assertThat(everything.replace(",", ""))
                .doesNotContain(Long.toString(START / 1_000_000), order.substring(0, 10));
        if (Boolean.getBoolean("screenshot.write")) {
            render("--screenshot=" + Path.of("../docs/status-page.png").toAbsolutePath());
        }
    }

    @Test
    void textFromTheOperatorStaysText() throws Exception {
        start(
                        options("orders"),
                        request -> CompletableFuture.completedFuture(Reason.UnknownResource.because("<img src=x>")))
                .awaitIds(Duration.ofSeconds(1));
        assertThat(render("--dump-dom"))
                .contains("UnknownResource. &lt;img src=x&gt;")
                .doesNotContain("<img");
    }

    private String render(String action) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                "chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--log-level=3",
                "--window-size=1000,620",
                "--virtual-time-budget=1000",
                "--user-data-dir=" + folder.resolve("browser"),
                action,
                "http://127.0.0.1:" + (port + 1) + "/"));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--no-sandbox");
        }
        return String.join("\n", Programs.run(Map.of(), command));
    }
}
