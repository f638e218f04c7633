package dev.firn.quarkus.shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.client.Firn;
import dev.firn.client.testing.FirnDev;
import dev.firn.quarkus.FirnConfig;
import dev.firn.test.TestFirn;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusMock;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(ShopIT.Sidecar.class)
class ShopIT {
    public static class Sidecar implements QuarkusTestResourceLifecycleManager {
        private FirnDev dev;

        @Override
        public Map<String, String> start() {
            try {
                dev = new FirnDev();
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
            return Map.of("firn.socket", dev.socket().toString());
        }

        @Override
        public void inject(Object test) {
            ((ShopIT) test).dev = dev;
        }

        @Override
        public void stop() {
            try {
                dev.close();
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }

    private final HttpClient http = HttpClient.newHttpClient();
    private FirnDev dev;

    @TestHTTPResource
    URI root;

    @Inject
    FirnConfig config;

    @Test
    void settingsComeFromTheEnvironmentToo() {
        assertThat(config.timeout()).contains(Duration.ofMinutes(1));
    }

    @Test
    void injectedClientDrawsFromTheSidecar() throws Exception {
        assertThat(get("/receipt")).matches("\\{\"ticket\":\"[0-9]+\",\"code\":\"c_[0-9A-Z]{13}\"}");
    }

    @Test
    void healthFollowsTheSidecarAndSparesTheProbes() throws Exception {
        assertThat(get("/q/health/well")).contains("\"UP\"", "\"names.orders\": \"Ready\"");

        dev.kill();
        try {
            assertThat(get("/q/health/well")).contains("\"DOWN\"", "Unreachable");
            assertThat(get("/q/health")).contains("\"DOWN\"");
            assertThat(get("/q/health/live") + get("/q/health/ready"))
                    .contains("\"UP\"")
                    .doesNotContain("DOWN");
        } finally {
            dev.restart();
        }
        assertThat(get("/q/health/well")).contains("\"UP\"");
    }

    @Test
    void manifestsReplaceTheSidecarInATest() throws Exception {
        QuarkusMock.installMockForType(TestFirn.fromManifests(Path.of("src/test/resources/ids.yaml")), Firn.class);

        assertThat(get("/receipt")).isEqualTo("{\"ticket\":\"500\",\"code\":\"test_7\"}");
    }

    private String get(String path) throws Exception {
        return http.send(HttpRequest.newBuilder(root.resolve(path)).build(), HttpResponse.BodyHandlers.ofString())
                .body();
    }
}
