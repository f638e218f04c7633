package dev.firn.client.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** An empty PostgreSQL from Debian's package, in a temporary folder and on a free loopback port. */
public final class Postgres implements AutoCloseable {
    private static final Path VERSIONS = Path.of("/usr/lib/postgresql");

    /** PostgreSQL will not run as root. */
    private static final boolean IS_ROOT = "root".equals(System.getProperty("user.name"));

    private final Path bin = findBin();
    private final int port = Machine.freePorts();
    private final String password = UUID.randomUUID().toString();
    private final Path dir;

    public Postgres() throws IOException, InterruptedException {
        dir = Files.createTempDirectory("firn-postgres");
        Path passwordFile = Files.writeString(dir.resolve("password"), password);
        if (IS_ROOT) {
            UserPrincipal owner =
                    dir.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres");
            Files.setOwner(dir, owner);
            Files.setOwner(passwordFile, owner);
        }
        run("initdb", "--no-sync", "-U", "firn", "--auth=password", "--pwfile=password", "-E", "UTF8", "--no-locale");
        String options = "-p " + port + " -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off";
        run("pg_ctl", "start", "--wait", "--log=log", "-o", options);
    }

    /** With the user and the password. */
    public String jdbcUrl() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=firn&password=" + password;
    }

    public DataSource dataSource() {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl(jdbcUrl());
        return source;
    }

    public void execute(String sql) throws SQLException {
        try (Connection connection = dataSource().getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** The first column of a query's rows. */
    public List<Long> longs(String query) throws SQLException {
        try (Connection connection = dataSource().getConnection();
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
    public void close() throws IOException, InterruptedException {
        run("pg_ctl", "stop", "--wait", "--mode=immediate");
        Machine.deleteTree(dir);
    }

    private void run(String program, String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(IS_ROOT ? List.of("runuser", "-u", "postgres", "--") : List.of());
        command.addAll(List.of(bin.resolve(program).toString(), "-D", "data"));
        command.addAll(List.of(arguments));
        Machine.run(new ProcessBuilder(command).directory(dir.toFile()));
    }

    private static Path findBin() {
        String remedy = "PostgreSQL is not installed. Run tools/apt-install postgresql.";
        try (Stream<Path> versions = Files.list(VERSIONS)) {
            return versions.map(version -> version.resolve("bin"))
                    .filter(folder -> Files.isExecutable(folder.resolve("initdb")))
                    .max(Comparator.naturalOrder())
                    .orElseThrow(() -> new IllegalStateException(remedy));
        } catch (IOException missing) {
            throw new IllegalStateException(remedy, missing);
        }
    }
}
