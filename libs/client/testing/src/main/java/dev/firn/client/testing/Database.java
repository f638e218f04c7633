package dev.firn.client.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/**
 * A real database server with one empty database. It runs in a temporary folder on a free loopback port, and offers
 * TLS.
 */
public abstract class Database implements AutoCloseable {
    /** The password of the user {@code firn}. Each run has a new one. */
    public static final String PASSWORD = "p" + UUID.randomUUID();

    static final boolean IS_ROOT = "root".equals(System.getProperty("user.name"));

    final Path dir = Files.createTempDirectory("firn-database");
    private final int port = Machine.freePorts();
    private final String dialect;
    private final String name;

    Database(String dialect, String name) throws IOException, InterruptedException {
        this.dialect = dialect;
        this.name = name;
        certify("ca", "-subj /CN=ca-" + dir.getFileName());
        certify("tls", "-subj /CN=test -CA ca.crt -CAkey ca.key -addext subjectAltName=IP:127.0.0.1,IP:10.244.0.1");
    }

    /**
     * Returns the private CA that signed the server's certificate. That certificate names only 127.0.0.1 and the test
     * cluster's node.
     */
    public final Path caFile() {
        return dir.resolve("ca.crt");
    }

    /** Clears the server's cache of logins, if it has one. */
    public void forgetLogins() throws SQLException {}

    /** Runs the database's own command-line client, and returns its output. */
    public abstract String client(String... arguments) throws IOException, InterruptedException;

    /** Stops the server at once, as in a crash. Calling it again does nothing. */
    public abstract void stop() throws IOException, InterruptedException;

    /** Returns the dialect as a pool's {@code store.sql} spells it. */
    public final String dialect() {
        return dialect;
    }

    public final String name() {
        return name;
    }

    public final int port() {
        return port;
    }

    /** Returns a URL that includes the user and the password. */
    public final String jdbcUrl() {
        return "jdbc:%s://127.0.0.1:%d/%s?user=firn&password=%s"
                .formatted(dialect.toLowerCase(Locale.ROOT), port, name, PASSWORD);
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(jdbcUrl());
    }

    public final void execute(String sql) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Runs a query, and returns the first column of its rows. */
    public final List<Long> longs(String query) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            List<Long> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getLong(1));
            }
            return values;
        }
    }

    @Override
    public final void close() throws IOException, InterruptedException {
        stop();
        Machine.deleteTree(dir);
    }

    @Override
    public final String toString() {
        return dialect;
    }

    private void certify(String file, String options) throws IOException, InterruptedException {
        String command =
                "openssl req -x509 -newkey rsa:2048 -nodes -keyout %s.key -out %<s.crt %s".formatted(file, options);
        Machine.run(new ProcessBuilder(command.split(" ", -1)).directory(dir.toFile()));
    }
}
