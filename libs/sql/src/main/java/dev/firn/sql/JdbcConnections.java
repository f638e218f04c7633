package dev.firn.sql;

import dev.firn.model.settings.SqlRow;
import java.security.cert.CertificateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.TimeUnit;

/** Opens JDBC connections: to PostgreSQL with its own driver, and to MySQL and MariaDB with MariaDB's. */
public final class JdbcConnections {
    private static final String POSTGRESQL = "jdbc:postgresql:";

    /**
     * The settings of a connection. The URL may supply any that are absent.
     *
     * @param ca the CA to trust instead of the public ones, when {@code tls} is {@code Verified}
     */
    public record Options(
            Optional<String> username,
            Optional<String> password,
            Optional<SqlRow.Tls> tls,
            Optional<PrivateCa> ca,
            int timeoutSeconds) {}

    private JdbcConnections() {}

    /** Builds the URL only from validated fields, so that a spec cannot add driver parameters. */
    static String url(SqlRow row) {
        return (row.dialect() == SqlRow.Dialect.PostgreSQL ? POSTGRESQL : "jdbc:mariadb:") + "//" + row.host() + "/"
                + row.database();
    }

    public static Connection open(String url, Options options) throws SQLException {
        Properties properties = new Properties();
        options.username().ifPresent(it -> properties.setProperty("user", it));
        options.password().ifPresent(it -> properties.setProperty("password", it));
        Connection connection;
        try {
            if (url.startsWith(POSTGRESQL)) {
                addForPostgres(options, properties);
                connection = new org.postgresql.Driver().connect(url, properties);
            } else {
                addForMySql(options, properties);
                connection = new org.mariadb.jdbc.Driver()
                        .connect(url.replaceFirst("^jdbc:mysql:", "jdbc:mariadb:"), properties);
            }
        } catch (CertificateException unusable) {
            throw new SQLException("the CA cannot be used: " + unusable.getMessage(), unusable);
        }
        if (connection == null) {
            throw new SQLException("the URL is not valid");
        }
        return connection;
    }

    private static void addForPostgres(Options options, Properties properties) throws CertificateException {
        addTimeouts(options, TimeUnit.SECONDS, properties);
        options.tls().ifPresent(tls -> properties.setProperty("sslmode", mode(tls, "require")));
        if (options.ca().isPresent()) {
            properties.setProperty("sslfactory", PrivateCaSocketFactory.class.getName());
            properties.setProperty("sslfactoryarg", options.ca().get().pem());
        } else if (options.tls().equals(Optional.of(SqlRow.Tls.Verified))) {
            properties.setProperty("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
        }
    }

    private static void addForMySql(Options options, Properties properties) throws CertificateException {
        addTimeouts(options, TimeUnit.MILLISECONDS, properties);
        options.tls().ifPresent(tls -> properties.setProperty("sslMode", mode(tls, "trust")));
        if (options.ca().isPresent()) {
            properties.setProperty("serverSslCert", options.ca().get().pem());
        }
        // Without TLS, caching_sha2_password encrypts the password with a key that only the server has.
        properties.setProperty("allowPublicKeyRetrieval", "true");
        // Otherwise a server could ask for this process's files, or redirect it to a host that is not allowed.
        properties.setProperty("allowLocalInfile", "false");
        properties.setProperty("permitRedirect", "false");
    }

    /**
     * Returns the driver's name for a TLS mode. The drivers differ only in the name for encrypting without verifying.
     */
    private static String mode(SqlRow.Tls tls, String unchecked) {
        return switch (tls) {
            case Verified -> "verify-full";
            case Required -> unchecked;
            case Disabled -> "disable";
        };
    }

    /** Sets the timeouts. A socket read gets one second more, so that a statement's own timeout fires first. */
    private static void addTimeouts(Options options, TimeUnit unit, Properties properties) {
        long second = unit.convert(1, TimeUnit.SECONDS);
        properties.setProperty("connectTimeout", Long.toString(options.timeoutSeconds() * second));
        properties.setProperty("socketTimeout", Long.toString((options.timeoutSeconds() + 1L) * second));
    }
}
