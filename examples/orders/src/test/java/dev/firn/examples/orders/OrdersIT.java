package dev.firn.examples.orders;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.firn.client.Firn;
import dev.firn.client.testing.FirnDev;
import dev.firn.client.testing.Machine;
import dev.firn.client.testing.Postgres;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The service and the checkout are processes, started as the README starts them. */
class OrdersIT {
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private static Process service;

    @AutoClose
    private static FirnDev dev;

    @AutoClose
    private static Postgres postgres;

    private static String url;

    @BeforeAll
    static void start() throws Exception {
        dev = new FirnDev();
        postgres = new Postgres();
        service = program(OrdersService.class, "0")
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        url = service.inputReader().readLine().replace("Taking orders at ", "");
    }

    @AfterAll
    static void stop() {
        service.destroyForcibly();
    }

    @BeforeEach
    void empty() throws Exception {
        postgres.execute("TRUNCATE orders, sales");
    }

    @Test
    void checkoutWhoseRepliesAreLostPlacesOneOrder() throws Exception {
        List<Integer> statuses = new CopyOnWriteArrayList<>();
        HttpServer lossy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        lossy.createContext("/", exchange -> {
            try (exchange) {
                String item = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
                HttpResponse<String> reply =
                        put(exchange.getRequestURI().getPath(), item).join();
                statuses.add(reply.statusCode());
                if (statuses.size() > 1) {
                    exchange.sendResponseHeaders(statuses.size() == 2 ? 504 : reply.statusCode(), 0);
                    exchange.getResponseBody().write(reply.body().getBytes(UTF_8));
                }
            }
        });
        lossy.start();
        String output;
        try {
            output = Machine.run(program(
                    Checkout.class, "http://127.0.0.1:" + lossy.getAddress().getPort(), "skis"));
        } finally {
            lossy.stop(0);
        }

        assertThat(statuses).containsExactly(201, 200, 200);
        assertThat(postgres.longs("SELECT id FROM orders"))
                .singleElement()
                .satisfies(id -> assertThat(output).contains("Order " + id + " was already placed."));
        assertThat(sold()).containsExactly(1L);
    }

    @Test
    void attemptsThatRaceCountOncePerId() throws Exception {
        List<Integer> statuses = Stream.of(draw(), draw())
                .flatMap(path -> Stream.generate(() -> put(path, "skis")).limit(10))
                .toList()
                .stream()
                .map(reply -> reply.join().statusCode())
                .toList();

        assertThat(statuses)
                .containsOnly(200, 201)
                .filteredOn(status -> status == 201)
                .hasSize(2);
        assertThat(sold()).containsExactly(2L);
    }

    @Test
    void failureHalfwayStoresNothingAndIsRetried() throws Exception {
        String path = draw();
        postgres.execute("ALTER TABLE sales ADD CONSTRAINT broken CHECK (false)");
        int failed = status(path, "skis");
        postgres.execute("ALTER TABLE sales DROP CONSTRAINT broken");

        assertThat(List.of(failed, status(path, "skis"))).containsExactly(503, 201);
        assertThat(sold()).containsExactly(1L);
    }

    @Test
    void idCannotBeUsedForAnotherOrder() throws Exception {
        String path = draw();

        assertThat(List.of(status(path, "l'écharpe"), status(path, "l'écharpe\r\n"), status(path, "boots")))
                .containsExactly(201, 200, 409);
        assertThat(sold()).containsExactly(1L);
    }

    @Test
    void badRequestChangesNothing() throws Exception {
        assertThat(List.of("/orders/0", "/orders/x", "/orders/9223372036854775808", "/"))
                .allMatch(path -> status(path, "skis") == 400);
        assertThat(List.of("", "a\nb", "a\0b", "x".repeat(201))).allMatch(item -> status("/orders/1", item) == 400);
        assertThat(sold()).isEmpty();
    }

    private static List<Long> sold() throws Exception {
        return postgres.longs("SELECT sold FROM sales");
    }

    private static String draw() {
        try (Firn firn = Firn.builder().socket(dev.socket()).connect()) {
            return "/orders/" + firn.ids("orders").nextLong();
        }
    }

    private static int status(String path, String item) {
        return put(path, item).join().statusCode();
    }

    private static CompletableFuture<HttpResponse<String>> put(String path, String item) {
        return HTTP.sendAsync(
                HttpRequest.newBuilder(URI.create(url + path))
                        .PUT(HttpRequest.BodyPublishers.ofString(item))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private static ProcessBuilder program(Class<?> main, String... arguments) {
        ProcessBuilder command =
                new ProcessBuilder(Machine.java(), "-XX:TieredStopAtLevel=1", "-cp", "target/*", main.getName());
        command.command().addAll(List.of(arguments));
        command.environment().put("DATABASE_URL", postgres.jdbcUrl());
        command.environment().put("FIRN_SOCKET", dev.socket().toString());
        return command;
    }
}
