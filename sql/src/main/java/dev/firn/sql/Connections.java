package dev.firn.sql;

import static java.util.Objects.requireNonNull;

import dev.firn.core.settings.SqlRow;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;

/** Opens connections that give up quickly, and take nothing from a spec but its checked fields. */
final class Connections {
    static final int TIMEOUT_SECONDS = 3;

    private Connections() {}

    static Connection open(SqlRow row, String username, String password) throws SQLException {
        Properties options = new Properties();
        options.setProperty("user", username);
        options.setProperty("password", password);
        String address = "//" + row.host() + "/" + row.database();
        if (row.dialect() == SqlRow.Dialect.PostgreSQL) {
            options.setProperty("connectTimeout", Integer.toString(TIMEOUT_SECONDS));
            options.setProperty("socketTimeout", Integer.toString(TIMEOUT_SECONDS + 1));
            options.setProperty(
                    "sslmode",
                    switch (row.tls()) {
                        case Verified -> "verify-full";
                        case Required -> "require";
                        case Disabled -> "disable";
                    });
            if (row.tls() == SqlRow.Tls.Verified) {
                options.setProperty("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
            }
            return requireNonNull(new org.postgresql.Driver().connect("jdbc:postgresql:" + address, options));
        }
        options.setProperty("connectTimeout", Integer.toString(TIMEOUT_SECONDS * 1_000));
        options.setProperty("socketTimeout", Integer.toString((TIMEOUT_SECONDS + 1) * 1_000));
        options.setProperty(
                "sslMode",
                switch (row.tls()) {
                    case Verified -> "verify-full";
                    case Required -> "trust";
                    case Disabled -> "disable";
                });
        // Otherwise a server could ask for this process's files.
        options.setProperty("allowLocalInfile", "false");
        return new org.mariadb.jdbc.Driver().connect("jdbc:mariadb:" + address, options);
    }
}
