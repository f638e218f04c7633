package dev.firn.sidecar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.sidecar.testing.Certificates;
import dev.firn.sidecar.testing.Connection;
import dev.firn.sidecar.testing.RedisCaller;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GatewayTlsTest extends GatewayFixture {
    @ParameterizedTest
    @ValueSource(strings = {"rsa", "ec"})
    void servesBothProtocolsOnlyOverTls(String algorithm) throws Exception {
        SSLContext client = startWithTls(algorithm);
        Connection http = closedAfterTest(Connection.to(port, client));
        RedisCaller redis = redis(client);

        assertThat(http.send(requestAs(SHOP, "/v1/ids/tickets?count=100000"))
                        .read()
                        .ids())
                .isEqualTo(LongStream.rangeClosed(1, 100_000).toArray());
        assertThat(redis.ids("tickets", 100_000))
                .isEqualTo(LongStream.rangeClosed(100_001, 200_000).toArray());
        redis.send(RedisCaller.encode("INCR tickets").repeat(1_000));
        assertThat(Stream.generate(redis::read).limit(1_000))
                .isEqualTo(LongStream.rangeClosed(200_001, 201_000).boxed().toList());
        assertThat(redis.call("QUIT")).isEqualTo("+OK");
        assertThatThrownBy(redis::read).hasMessageContaining("hung up");

        assertThatThrownBy(() -> getAs(SHOP, "/v1/ids/tickets")).isInstanceOf(UncheckedIOException.class);
        assertThatThrownBy(() -> redis().call("AUTH " + SHOP)).isInstanceOf(UncheckedIOException.class);
        http.close();
        awaitMetric("firn_connections 0");
        awaitMetric("firn_key_connections{key=\"shop\"} 0");
        assertThat(logLines).allMatch(line -> line.contains("INFO"));
    }

    @Test
    void takesARenewedCertificateOnlyWithItsKeyAndKeepsOpenConnections() throws Exception {
        SSLContext trustsOld = startWithTls("ec");
        RedisCaller open = redis(trustsOld);
        GatewayOptions.TlsFiles renewed = Certificates.write(folder.resolve("renewed"), "ec");
        SSLContext trustsNew = Certificates.trusting(renewed.certificate());

        Files.move(renewed.certificate(), tls.orElseThrow().certificate(), StandardCopyOption.ATOMIC_MOVE);
        awaitMetric("firn_reload_failing{file=\"certificate\"} 1");
        assertThat(logLines).anyMatch(line -> line.contains("the private key is not that of"));
        assertThat(redis(trustsOld).incr("tickets")).isEqualTo(1);

        Files.move(renewed.privateKey(), tls.orElseThrow().privateKey(), StandardCopyOption.ATOMIC_MOVE);
        await().until(() -> logLines.toString().contains("Reloaded the certificate"));
        assertThat(redis(trustsNew).incr("tickets")).isEqualTo(2);
        assertThat(closedAfterTest(Connection.to(port, trustsNew))
                        .send(requestAs(SHOP, "/v1/ids/tickets"))
                        .read()
                        .id())
                .isEqualTo(3);
        assertThat(open.incr("tickets")).isEqualTo(4);
        assertThat(metrics())
                .contains(
                        "firn_reload_failing{file=\"certificate\"} 0\n", "firn_certificate_expiry_timestamp_seconds ");
    }

    @Test
    void readsPemAsWindowsSavesItAndRefusesOtherFiles() throws Exception {
        GatewayOptions.TlsFiles files = Certificates.write(folder, "ec");
        SSLContext client = Certificates.trusting(files.certificate());
        tls = Optional.of(new GatewayOptions.TlsFiles(files.privateKey(), files.privateKey()));
        assertThatThrownBy(() -> startGateway(KEYS))
                .isInstanceOf(StartException.class)
                .hasMessageContainingAll("tls.key", "in PEM");

        for (Path file : List.of(files.certificate(), files.privateKey())) {
            Files.writeString(file, "\uFEFF" + Files.readString(file).replace("\n", "\r\n"));
        }
        tls = Optional.of(files);
        startGateway(KEYS);
        assertThat(redis(client).incr("tickets")).isEqualTo(1);
    }

    private SSLContext startWithTls(String algorithm) throws Exception {
        tls = Optional.of(Certificates.write(folder, algorithm));
        startGateway(KEYS);
        return Certificates.trusting(tls.orElseThrow().certificate());
    }

    private RedisCaller redis(SSLContext client) {
        RedisCaller redis = new RedisCaller(closedAfterTest(Connection.to(port + 2, client)));
        assertThat(redis.call("AUTH " + SHOP)).isEqualTo("+OK");
        return redis;
    }
}
