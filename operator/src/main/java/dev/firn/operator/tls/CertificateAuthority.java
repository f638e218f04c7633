package dev.firn.operator.tls;

import dev.firn.model.KubernetesNames;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.spec.ECGenParameterSpec;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/**
 * The certificate authority that sidecars and the API server trust.
 *
 * <p>Its certificates are valid at any date, so that a node with a wrong clock still reaches the operator and learns
 * the time. An expiry would protect nothing: a serving key never leaves the memory that also holds the CA's key.
 */
public record CertificateAuthority(String certificatePem, String keyPem) {
    private static final X500Name NAME = new X500Name("CN=Firn operator CA");
    private static final Instant NOT_BEFORE = Instant.EPOCH;
    private static final Instant NOT_AFTER = Instant.parse("9999-12-31T23:59:59Z");

    public record Issued(String certificatePem, String keyPem) {}

    static CertificateAuthority generate() {
        try {
            KeyPair keys = newKeys();
            Issued root = sign(
                    builder(NAME, keys)
                            .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                            .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign)),
                    keys,
                    keys.getPrivate());
            return new CertificateAuthority(root.certificatePem, root.keyPem);
        } catch (GeneralSecurityException | IOException | OperatorCreationException failure) {
            throw new IllegalStateException("Could not generate a CA", failure);
        }
    }

    /** Issues a serving certificate for the hosts, with a new key. */
    public Issued issue(List<String> hosts) {
        try (PEMParser parser = new PEMParser(new StringReader(keyPem))) {
            if (!(parser.readObject() instanceof PrivateKeyInfo key)) {
                throw new IOException("it is not in PKCS #8 form");
            }
            KeyPair keys = newKeys();
            GeneralNames names = new GeneralNames(hosts.stream()
                    .map(host -> new GeneralName(GeneralName.dNSName, host))
                    .toArray(GeneralName[]::new));
            return sign(
                    builder(new X500Name("CN=Firn operator"), keys)
                            .addExtension(Extension.subjectAlternativeName, false, names)
                            .addExtension(
                                    Extension.extendedKeyUsage,
                                    false,
                                    new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth)),
                    keys,
                    new JcaPEMKeyConverter().getPrivateKey(key));
        } catch (GeneralSecurityException | IOException | OperatorCreationException failure) {
            throw new IllegalStateException(
                    "Could not sign with the key in Secret " + KubernetesNames.CA_SECRET, failure);
        }
    }

    @Override
    public String toString() {
        return certificatePem;
    }

    private static X509v3CertificateBuilder builder(X500Name subject, KeyPair keys) {
        BigInteger serial = new BigInteger(127, new SecureRandom());
        return new JcaX509v3CertificateBuilder(
                NAME, serial, Date.from(NOT_BEFORE), Date.from(NOT_AFTER), subject, keys.getPublic());
    }

    private static Issued sign(X509v3CertificateBuilder certificate, KeyPair keys, PrivateKey signer)
            throws IOException, OperatorCreationException {
        return new Issued(
                pem(certificate.build(new JcaContentSignerBuilder("SHA256withECDSA").build(signer))),
                pem(new JcaPKCS8Generator(keys.getPrivate(), null)));
    }

    private static KeyPair newKeys() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(new ECGenParameterSpec("secp256r1"));
        return generator.generateKeyPair();
    }

    private static String pem(Object value) throws IOException {
        StringWriter text = new StringWriter();
        try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
            writer.writeObject(value);
        }
        return text.toString();
    }
}
