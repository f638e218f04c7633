package dev.firn.client.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

public final class Postgres extends Database {
    private static final Path VERSIONS = Path.of("/usr/lib/postgresql");

    private final Path bin = findBin();

    public Postgres() throws IOException, InterruptedException {
        super("PostgreSQL", "postgres");
        Files.writeString(dir.resolve("password"), PASSWORD);
        if (IS_ROOT) { // PostgreSQL will not run as root.
            Machine.run(new ProcessBuilder("chown", "-R", "postgres", dir.toString()));
        }
        run(
                "initdb",
                "--no-sync",
                "-U",
                "firn",
                "--auth=scram-sha-256",
                "--pwfile=password",
                "-E",
                "UTF8",
                "--no-locale");
        String options = "-p " + port() + " -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off"
                + " -c ssl=on -c ssl_cert_file=../tls.crt -c ssl_key_file=../tls.key";
        run("pg_ctl", "start", "--wait", "--log=log", "-o", options);
    }

    public DataSource dataSource() {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl(jdbcUrl());
        return source;
    }

    @Override
    public String client(String... arguments) throws IOException, InterruptedException {
        ProcessBuilder client = new ProcessBuilder(
                bin.resolve("psql").toString(), "-X", "-h127.0.0.1", "-p" + port(), "-Ufirn", "-d" + name());
        client.command().addAll(List.of(arguments));
        client.environment().putAll(Map.of("PGPASSWORD", PASSWORD, "PGCLIENTENCODING", "UTF8"));
        return Machine.run(client);
    }

    @Override
    public void stop() throws IOException, InterruptedException {
        if (Files.exists(dir.resolve("data/postmaster.pid"))) {
            run("pg_ctl", "stop", "--wait", "--mode=immediate");
        }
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
