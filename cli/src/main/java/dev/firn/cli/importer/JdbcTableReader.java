package dev.firn.cli.importer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.firn.cli.common.UserException;
import dev.firn.model.settings.SqlRow;
import dev.firn.sql.JdbcConnections;
import dev.firn.sql.PrivateCa;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Reads tables from live databases, as {@code --jdbc} and its related options say. */
final class JdbcTableReader {
    private static final String PASSWORD_VARIABLE = "FIRN_DB_PASSWORD";
    private static final int TIMEOUT_SECONDS = 30;
    private static final Pattern TLS_PARAMETER = Pattern.compile("(?i)[?&](ssl|useSsl|serverSsl|trust)");

    @Option(
            names = "--jdbc",
            paramLabel = "URL",
            description =
                    "A primary to read. Repeat it for each database. The password is in $$" + PASSWORD_VARIABLE + ".")
    private List<String> urls = new ArrayList<>();

    @Option(names = "--user", paramLabel = "USER", description = "For --jdbc.")
    private @Nullable String user;

    @Option(
            names = "--tls",
            paramLabel = "MODE",
            description = "For --jdbc, one of: ${COMPLETION-CANDIDATES}. Default: what the URL says.")
    private SqlRow.@Nullable Tls tls;

    @Option(
            names = "--ca",
            paramLabel = "FILE",
            description = "For --jdbc: a private CA's certificates, in PEM. It implies --tls Verified.")
    private @Nullable Path caFile;

    /** Returns one list of rows for each database. */
    List<List<TableRow>> read(String table, SourceSystem source) {
        List<List<TableRow>> databases = new ArrayList<>();
        JdbcConnections.Options options = options();
        for (String url : urls) {
            databases.add(read(url, options, "--jdbc number " + (databases.size() + 1), table, source));
        }
        return databases;
    }

    private JdbcConnections.Options options() {
        if (urls.isEmpty() && (tls != null || caFile != null)) {
            throw new UserException(
                    "--tls and --ca are for --jdbc: for --share-row, end it in ?tls=Verified&caKey=KEY");
        }
        if (caFile != null && tls != null && tls != SqlRow.Tls.Verified) {
            throw new UserException("--tls is " + tls + ", which would not use --ca: leave out one of them");
        }
        return new JdbcConnections.Options(
                Optional.ofNullable(user),
                Optional.ofNullable(System.getenv(PASSWORD_VARIABLE)),
                Optional.ofNullable(caFile == null ? tls : SqlRow.Tls.Verified),
                Optional.ofNullable(caFile).map(JdbcTableReader::readCa),
                TIMEOUT_SECONDS);
    }

    private static PrivateCa readCa(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return PrivateCa.parse(new String(in.readNBytes(PrivateCa.MAX_BYTES + 1), UTF_8));
        } catch (IOException | CertificateException unusable) {
            throw new UserException("--ca is %s, which cannot be used (%s): give a file of certificates in PEM"
                    .formatted(file, unusable));
        }
    }

    /** Reads one database. The URL may hold a password, so no message quotes it. */
    private static List<TableRow> read(
            String url, JdbcConnections.Options options, String label, String table, SourceSystem source) {
        if (!table.matches(SqlRow.TABLE_SYNTAX)) {
            throw new UserException(
                    "--table is \"" + table + "\": write TABLE or SCHEMA.TABLE, in letters, digits and underscores");
        }
        if (!url.matches("jdbc:(mysql|mariadb|postgresql)://.+")) {
            throw new UserException(label + " must begin with jdbc:mysql://, jdbc:mariadb:// or jdbc:postgresql://");
        }
        if (options.tls().isPresent() && TLS_PARAMETER.matcher(url).find()) {
            throw new UserException(label + " has TLS parameters, which would overrule --tls and --ca: remove them");
        }
        try (Connection connection = JdbcConnections.open(url, options);
                Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(TIMEOUT_SECONDS);
            statement.setMaxRows(PoolPlanner.MAX_ROWS + 1);
            statement
                    .executeQuery("SELECT " + String.join(", ", source.columns) + " FROM " + table + " WHERE 1 = 0")
                    .close();
            return rows(
                    statement.executeQuery("SELECT * FROM " + table + " ORDER BY " + source.tagColumn()),
                    label + ", " + table);
        } catch (SQLException failure) {
            throw new UserException("%s: cannot read %s (%s): check the URL, --table, --tls, --ca, --user and %s"
                    .formatted(
                            label,
                            table,
                            String.valueOf(failure.getMessage()).replace(url.replaceFirst("^jdbc:\\w+", ""), "://..."),
                            PASSWORD_VARIABLE));
        }
    }

    private static List<TableRow> rows(ResultSet result, String location) throws SQLException {
        List<TableRow> rows = new ArrayList<>();
        ResultSetMetaData columns = result.getMetaData();
        while (result.next()) {
            Map<String, String> cells = new HashMap<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                cells.put(
                        columns.getColumnLabel(i).toLowerCase(Locale.ROOT),
                        requireNonNullElse(result.getString(i), ""));
            }
            rows.add(new TableRow(location + ", row " + (rows.size() + 1), cells, false));
            PoolPlanner.requireWithinRowLimit(rows.size(), location);
        }
        return PoolPlanner.requireRows(rows, location);
    }
}
