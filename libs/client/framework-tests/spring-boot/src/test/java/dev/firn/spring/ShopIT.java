package dev.firn.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.client.testing.FirnDev;
import dev.firn.client.testing.Postgres;
import dev.firn.spring.shop.Shop;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class ShopIT {
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private static FirnDev dev;
    private static Postgres postgres;
    private static ConfigurableApplicationContext shop;

    @BeforeAll
    static void start() throws Exception {
        dev = new FirnDev();
        postgres = new Postgres();
        StandardEnvironment pod = new StandardEnvironment();
        String variables = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
        pod.getPropertySources()
                .replace(
                        variables,
                        new SystemEnvironmentPropertySource(
                                variables,
                                Map.of("FIRN_SOCKET", dev.socket().toString(), "FIRN_OTHER", "no property")));
        shop = new SpringApplicationBuilder(Shop.class)
                .environment(pod)
                .properties(
                        "firn.json.longs-as-strings=true",
                        "logging.level.root=warn",
                        "management.endpoint.health.probes.enabled=true",
                        "management.endpoint.health.show-details=always",
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "spring.datasource.url=" + postgres.jdbcUrl(),
                        "spring.jpa.hibernate.ddl-auto=create")
                .run();
    }

    @AfterAll
    static void stop() throws Exception {
        try (FirnDev sidecar = dev;
                Postgres database = postgres) {
            shop.close();
        }
    }

    @Test
    void entityAndBeanDrawFromTheSidecar() throws Exception {
        String receipt = post("/purchases", "");

        long id = postgres.longs("SELECT id FROM purchase").get(0);
        long number = postgres.longs("SELECT number FROM purchase").get(0);
        assertThat(receipt)
                .isEqualTo(
                        "{\"purchase\":\"%d\",\"ticket\":\"%d\",\"number\":\"%d\"}".formatted(id, number + 1, number));
    }

    @Test
    void longsOfEveryShapeGoThereAndBackAsStrings() throws Exception {
        String json = "{'small':1,'list':['ID'],'array':['ID'],'some':'ID','none':null}"
                .replace("ID", "9007199254740993")
                .replace('\'', '"');

        assertThat(post("/echo", json)).isEqualTo(json);
    }

    @Test
    void healthFollowsTheSidecarAndSparesTheProbes() throws Exception {
        assertThat(get("/actuator/health/firn")).contains("\"UP\"", "\"orders\":\"Ready\"");

        dev.kill();
        try {
            assertThat(get("/actuator/health/firn")).contains("\"DOWN\"", "Unreachable");
            assertThat(get("/actuator/health/liveness")).contains("\"UP\"");
            assertThat(get("/actuator/health/readiness")).contains("\"UP\"");
        } finally {
            dev.restart();
        }
        assertThat(get("/actuator/health/firn")).contains("\"UP\"");
    }

    private static String get(String path) throws Exception {
        return HTTP.send(request(path).build(), HttpResponse.BodyHandlers.ofString())
                .body();
    }

    private static String post(String path, String json) throws Exception {
        HttpRequest.Builder request = request(path)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json));
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString()).body();
    }

    private static HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(
                URI.create("http://127.0.0.1:" + shop.getEnvironment().getProperty("local.server.port") + path));
    }
}
