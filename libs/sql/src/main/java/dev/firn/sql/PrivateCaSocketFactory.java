package dev.firn.sql;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.postgresql.ssl.WrappedFactory;

/** Gives PostgreSQL's driver a CA from memory. The driver's own factories need a file, or take only one certificate. */
public final class PrivateCaSocketFactory extends WrappedFactory {
    /** The driver calls this constructor with its {@code sslfactoryarg}, and checks the host name itself. */
    public PrivateCaSocketFactory(String pem) throws GeneralSecurityException, IOException {
        KeyStore anchors = KeyStore.getInstance(KeyStore.getDefaultType());
        anchors.load(null, null);
        for (Certificate certificate : PrivateCa.parse(pem).certificates()) {
            anchors.setCertificateEntry(Integer.toString(anchors.size()), certificate);
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(anchors);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        factory = context.getSocketFactory();
    }
}
