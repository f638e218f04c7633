package dev.firn.model.settings;

import java.util.Optional;

/**
 * A row of a table like Leaf's {@code leaf_alloc}. Every part that enters a URL or a statement is checked here.
 *
 * @param host with its port
 * @param secretName of a Secret with a {@code username} and a {@code password}
 * @param caKey the key of that Secret that holds a private CA
 */
public record SqlRow(
        Dialect dialect,
        String host,
        String database,
        String table,
        String tag,
        String secretName,
        Tls tls,
        Optional<String> caKey) {
    public static final String HOST_SYNTAX = "^([-.A-Za-z0-9]{1,253}|\\[[0-9a-fA-F:]{2,45}\\]):[0-9]{1,5}$";
    public static final String DATABASE_SYNTAX = "^[-_A-Za-z0-9]{1,64}$";
    public static final String TABLE_SYNTAX = "^([_A-Za-z][_A-Za-z0-9]{0,63}[.])?[_A-Za-z][_A-Za-z0-9]{0,63}$";
    public static final int MAX_TAG_CHARS = 128;
    public static final String CA_REMEDY = "is used only with tls: Verified: set that, or remove it";

    public enum Dialect {
        MySQL,
        MariaDB,
        PostgreSQL
    }

    public enum Tls {
        Verified,
        Required,
        Disabled
    }

    public SqlRow {
        InvalidSpecException.requireMatch(
                "spec.store.sql.host", host, HOST_SYNTAX, "write HOST:PORT, as in mysql.db.svc:3306");
        InvalidSpecException.requireMatch(
                "spec.store.sql.database",
                database,
                DATABASE_SYNTAX,
                "use 1 to 64 letters, digits, hyphens and underscores");
        InvalidSpecException.requireMatch(
                "spec.store.sql.table",
                table,
                TABLE_SYNTAX,
                "write TABLE or SCHEMA.TABLE, in letters, digits and underscores");
        InvalidSpecException.requireMatch(
                "spec.store.sql.tag", tag, "(?s).{1," + MAX_TAG_CHARS + "}", "give the row's biz_tag");
        InvalidSpecException.requireSecretName("spec.store.sql.secretRef.name", secretName);
        if (caKey.isPresent()) {
            InvalidSpecException.requireMatch(
                    "spec.store.sql.caKey",
                    caKey.get(),
                    InvalidSpecException.SECRET_KEY_SYNTAX,
                    "name a key of the Secret, such as ca.crt");
            if (tls != Tls.Verified) {
                throw new InvalidSpecException("spec.store.sql.caKey", CA_REMEDY);
            }
        }
    }

    /** Creates a row whose database has no private CA. */
    public SqlRow(Dialect dialect, String host, String database, String table, String tag, String secretName, Tls tls) {
        this(dialect, host, database, table, tag, secretName, tls, Optional.empty());
    }
}
