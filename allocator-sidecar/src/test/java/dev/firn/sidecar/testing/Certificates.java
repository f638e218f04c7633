package dev.firn.sidecar.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.sidecar.GatewayOptions;
import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Self-signed certificates for localhost, in the files that OpenSSL writes. */
public final class Certificates {
    private Certificates() {}

    /** Writes tls.crt and tls.key into the folder. The algorithm is {@code rsa} or {@code ec}. */
    public static GatewayOptions.TlsFiles write(Path folder, String algorithm) throws Exception {
        Files.createDirectories(folder);
        GatewayOptions.TlsFiles files =
                new GatewayOptions.TlsFiles(folder.resolve("tls.crt"), folder.resolve("tls.key"));
        Process openssl = new ProcessBuilder(
                        "openssl",
                        "req",
                        "-x509",
                        "-nodes",
                        "-newkey",
                        algorithm,
                        "-pkeyopt",
                        algorithm.equals("ec") ? "ec_paramgen_curve:P-256" : "rsa_keygen_bits:2048",
                        "-subj",
                        "/CN=localhost",
                        "-addext",
                        "subjectAltName=DNS:localhost",
                        "-out",
                        files.certificate().toString(),
                        "-keyout",
                        files.privateKey().toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(openssl.getInputStream().readAllBytes(), UTF_8);
        assertThat(openssl.waitFor()).as(output).isZero();
        return files;
    }

    /** A client's context that trusts only this certificate. */
    public static SSLContext trusting(Path certificate) throws Exception {
        KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
        trusted.load(null, null);
        trusted.setCertificateEntry(
                "gateway",
                CertificateFactory.getInstance("X.509")
                        .generateCertificate(new ByteArrayInputStream(Files.readAllBytes(certificate))));
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }
}
