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

/** An empty database from Debian's package, in a temporary folder and on a free loopback port. It offers TLS. */
public abstract class Database implements AutoCloseable {
    /** Of the user {@code firn}. It is new in each run. */
    public static final String PASSWORD = "p" + UUID.randomUUID();

    static final boolean IS_ROOT = "root".equals(System.getProperty("user.name"));

    final Path dir = Files.createTempDirectory("firn-database");
    private final int port = Machine.freePorts();
    private final String dialect;
    private final String name;

    Database(String dialect, String name) throws IOException, InterruptedException {
        this.dialect = dialect;
        this.name = name;
        Machine.run(new ProcessBuilder(
                        "openssl",
                        "req",
                        "-x509",
                        "-newkey",
                        "rsa:2048",
                        "-nodes",
                        "-subj",
                        "/CN=test",
                        "-keyout",
                        "tls.key",
                        "-out",
                        "tls.crt")
                .directory(dir.toFile()));
    }

    /** What its own command-line client prints. */
    public abstract String client(String... arguments) throws IOException, InterruptedException;

    /** At once, as in a crash. It may be called again. */
    public abstract void stop() throws IOException, InterruptedException;

    /** As a pool's {@code store.sql} names it. */
    public final String dialect() {
        return dialect;
    }

    public final String name() {
        return name;
    }

    public final int port() {
        return port;
    }

    /** With the user and the password. */
    public final String jdbcUrl() {
        return "jdbc:%s://127.0.0.1:%d/%s?user=firn&password=%s"
                .formatted(dialect.toLowerCase(Locale.ROOT), port, name, PASSWORD);
    }

    public final Connection connect() throws SQLException {
        return DriverManager.getConnection(jdbcUrl());
    }

    public final void execute(String sql) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** The first column of a query's rows. */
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
}
