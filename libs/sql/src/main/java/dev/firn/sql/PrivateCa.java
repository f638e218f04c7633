package dev.firn.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import java.util.List;

/** The CA certificates that a database's certificate must chain to, in place of the public CAs. */
public final class PrivateCa {
    /** The size limit of a Secret. A cloud provider's bundle for all its regions takes about a fifth of it. */
    public static final int MAX_BYTES = 1 << 20;

    private final List<Certificate> certificates;

    private PrivateCa(List<Certificate> certificates) {
        this.certificates = certificates;
    }

    /** Reads one or more certificates in PEM. */
    public static PrivateCa parse(String pem) throws CertificateException {
        byte[] bytes = pem.getBytes(UTF_8);
        if (bytes.length > MAX_BYTES) {
            throw new CertificateException("it has over " + MAX_BYTES + " bytes");
        }
        List<Certificate> certificates = List.copyOf(
                CertificateFactory.getInstance("X.509").generateCertificates(new ByteArrayInputStream(bytes)));
        if (certificates.isEmpty()) {
            throw new CertificateException("it is empty");
        }
        return new PrivateCa(certificates);
    }

    List<Certificate> certificates() {
        return certificates;
    }

    /**
     * Encodes the certificates again. The user's text is never passed on, since MariaDB's driver could take it for a
     * URL or a file to open.
     */
    String pem() throws CertificateException {
        StringBuilder pem = new StringBuilder();
        for (Certificate certificate : certificates) {
            pem.append("-----BEGIN CERTIFICATE-----\n")
                    .append(Base64.getMimeEncoder().encodeToString(certificate.getEncoded()))
                    .append("\n-----END CERTIFICATE-----\n");
        }
        return pem.toString();
    }
}
