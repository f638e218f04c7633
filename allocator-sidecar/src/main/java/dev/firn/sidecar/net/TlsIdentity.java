package dev.firn.sidecar.net;

import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.X509KeyManager;

/** A certificate chain and the private key that belongs to it. */
public record TlsIdentity(SslContext context, X509Certificate leafCertificate) {
    private static final int MAX_CACHED_SESSIONS = 1_024;

    /** Throws {@link IllegalArgumentException} with a message that quotes neither file. */
    public static TlsIdentity fromPem(Vertx vertx, byte[] chain, byte[] privateKey) {
        PemKeyCertOptions pem =
                new PemKeyCertOptions().setCertValue(Buffer.buffer(chain)).setKeyValue(Buffer.buffer(privateKey));
        try {
            KeyManagerFactory managers = pem.getKeyManagerFactory(vertx);
            X509KeyManager manager = (X509KeyManager) managers.getKeyManagers()[0];
            String alias = pem.loadKeyStore(vertx).aliases().nextElement();
            X509Certificate leaf = manager.getCertificateChain(alias)[0];
            if (belongTogether(manager.getPrivateKey(alias), leaf)) {
                return new TlsIdentity(
                        SslContextBuilder.forServer(managers)
                                .sslProvider(SslProvider.JDK)
                                .sessionCacheSize(MAX_CACHED_SESSIONS)
                                .build(),
                        leaf);
            }
        } catch (Exception unreadable) {
            throw new IllegalArgumentException(
                    "give a certificate chain, and its RSA or EC private key with no passphrase, both in PEM",
                    unreadable);
        }
        throw new IllegalArgumentException("the private key is not that of the chain's first certificate");
    }

    /** A renewal may replace one file before the other, and such a pair would fail every handshake. */
    private static boolean belongTogether(PrivateKey key, X509Certificate certificate) throws GeneralSecurityException {
        Signature signature =
                Signature.getInstance(key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(certificate.getPublicKey());
        return signature.verify(signed);
    }
}
