package dev.firn.client.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A real MySQL server, from {@code tools/mysql}. Its user logs in by caching_sha2_password. */
public final class MySql extends Database {
    private final Path bin = findBin();
    private final Process server;

    public MySql() throws IOException, InterruptedException {
        super("MySQL", "leaf");
        List<String> command = new ArrayList<>(List.of(
                bin.resolve("mysqld").toString(),
                "--no-defaults",
                "--datadir=" + dir.resolve("data"),
                "--user=" + System.getProperty("user.name"),
                "--innodb-redo-log-capacity=8M",
                "--innodb-flush-method=nosync",
                "--innodb-doublewrite=OFF",
                "--performance-schema=OFF",
                "--skip-log-bin",
                "--skip-name-resolve",
                "--ssl-cert=" + dir.resolve("tls.crt"),
                "--ssl-key=" + dir.resolve("tls.key")));
        Machine.run(new ProcessBuilder(Stream.concat(command.stream(), Stream.of("--initialize-insecure"))
                .toList()));
        Path init = Files.writeString(dir.resolve("init.sql"), """
                CREATE DATABASE leaf CHARACTER SET utf8mb4;
                CREATE USER firn@'127.0.0.1' IDENTIFIED WITH caching_sha2_password BY '%s';
                GRANT ALL ON leaf.* TO firn@'127.0.0.1';
                """.formatted(PASSWORD));
        command.addAll(List.of(
                "--bind-address=127.0.0.1",
                "--port=" + port(),
                "--socket=" + dir.resolve("socket"),
                "--mysqlx=OFF",
                "--init-file=" + init));
        server = Machine.serve(command, dir, "ready for connections");
    }

    @Override
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(jdbcUrl().replace("jdbc:mysql:", "jdbc:mariadb:") + "&sslMode=trust");
    }

    /**
     * Clears the login cache, as a restart would. While a login is cached, the next one needs neither TLS nor the
     * server's RSA key.
     */
    @Override
    public void forgetLogins() throws SQLException {
        execute("ALTER USER USER() IDENTIFIED BY '" + PASSWORD + "'");
    }

    @Override
    public String client(String... arguments) throws IOException, InterruptedException {
        return run("mysql", arguments);
    }

    /** Runs mysqldump and returns its output, which includes its warning about the password. */
    public String dump(String... arguments) throws IOException, InterruptedException {
        return run("mysqldump", arguments);
    }

    @Override
    public void stop() {
        server.destroyForcibly().onExit().join();
    }

    private String run(String program, String... arguments) throws IOException, InterruptedException {
        ProcessBuilder client = new ProcessBuilder(
                bin.resolve(program).toString(),
                "--no-defaults",
                "--default-character-set=utf8mb4",
                "-h127.0.0.1",
                "-P" + port(),
                "-ufirn",
                "-p" + PASSWORD,
                name());
        client.command().addAll(List.of(arguments));
        return Machine.run(client);
    }

    private static Path findBin() throws IOException, InterruptedException {
        Path script = Machine.findInCheckout("tools/mysql")
                .orElseThrow(
                        () -> new IllegalStateException("tools/mysql was not found. Run the tests in a checkout."));
        List<String> lines =
                Machine.run(new ProcessBuilder(script.toString())).lines().toList();
        return Path.of(lines.get(lines.size() - 1), "bin");
    }
}
