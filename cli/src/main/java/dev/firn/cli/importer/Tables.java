package dev.firn.cli.importer;

import static java.util.Objects.requireNonNullElse;

import dev.firn.cli.UserException;
import dev.firn.core.settings.SqlRow;
import java.sql.Connection;
import java.sql.DriverManager;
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
import java.util.Properties;

/** Reads a table by JDBC. */
final class Tables {
    static final String PASSWORD_VARIABLE = "FIRN_DB_PASSWORD";

    private static final int TIMEOUT_SECONDS = 30;

    private Tables() {}

    /** The URL may hold a password, so no message quotes it. */
    static List<Row> read(String url, String label, String table, Optional<String> user, Source source) {
        if (!table.matches(SqlRow.TABLE_SYNTAX)) {
            throw new UserException(
                    "--table is \"" + table + "\": write TABLE or SCHEMA.TABLE, in letters, digits and underscores");
        }
        if (!url.matches("jdbc:(mysql|mariadb|postgresql)://.+")) {
            throw new UserException(label + " must begin with jdbc:mysql://, jdbc:mariadb:// or jdbc:postgresql://");
        }
        Properties options = new Properties();
        user.ifPresent(it -> options.setProperty("user", it));
        Optional.ofNullable(System.getenv(PASSWORD_VARIABLE)).ifPresent(it -> options.setProperty("password", it));
        options.setProperty("allowLocalInfile", "false");
        DriverManager.setLoginTimeout(TIMEOUT_SECONDS);
        try (Connection connection = DriverManager.getConnection(url.replace("jdbc:mysql:", "jdbc:mariadb:"), options);
                Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(TIMEOUT_SECONDS);
            statement.setMaxRows(Pools.MAX_ROWS + 1);
            statement
                    .executeQuery("SELECT " + String.join(", ", source.columns) + " FROM " + table + " WHERE 1 = 0")
                    .close();
            return rows(
                    statement.executeQuery("SELECT * FROM " + table + " ORDER BY " + source.columns.get(0)),
                    label + ", " + table);
        } catch (SQLException failure) {
            throw new UserException("%s: cannot read %s (%s): check the URL, --table, --user and %s"
                    .formatted(
                            label,
                            table,
                            String.valueOf(failure.getMessage()).replace(url, "the URL"),
                            PASSWORD_VARIABLE));
        }
    }

    private static List<Row> rows(ResultSet result, String location) throws SQLException {
        List<Row> rows = new ArrayList<>();
        ResultSetMetaData columns = result.getMetaData();
        while (result.next()) {
            Map<String, String> cells = new HashMap<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                cells.put(
                        columns.getColumnLabel(i).toLowerCase(Locale.ROOT),
                        requireNonNullElse(result.getString(i), ""));
            }
            rows.add(new Row(location + ", row " + (rows.size() + 1), cells, false));
        }
        return rows;
    }
}
