package dev.firn.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.firn.model.settings.InvalidSpecException;
import dev.firn.model.settings.SqlRow;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A SegmentPool's {@code spec.store}. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record StoreSpec(
        @Required
        @JsonPropertyDescription("A row of a table like Leaf's leaf_alloc, which Leaf may go on using.")
        @Nullable
        Sql sql) {
    private static final String DEFAULT_TABLE = "leaf_alloc";

    @JsonInclude(JsonInclude.Include.NON_NULL)
    @ValidationRule(
            value = "!has(self.caKey) || (has(self.tls) && self.tls == 'Verified')",
            fieldPath = ".caKey",
            message = SqlRow.CA_REMEDY)
    public record Sql(
            @Required @JsonPropertyDescription("The kind of database.")
            SqlRow.@Nullable Dialect dialect,

            @Required
            @Pattern(SqlRow.HOST_SYNTAX)
            @JsonPropertyDescription("HOST:PORT of the primary. The chart's sql.hosts must list it.")
            @Nullable
            String host,

            @Required
            @Pattern(SqlRow.DATABASE_SYNTAX)
            @JsonPropertyDescription("The database that holds the table.")
            @Nullable
            String database,

            @Default(DEFAULT_TABLE)
            @Pattern(SqlRow.TABLE_SYNTAX)
            @JsonPropertyDescription("A table with the columns biz_tag and max_id.")
            @Nullable
            String table,

            @Required
            @Size(min = 1, max = SqlRow.MAX_TAG_CHARS)
            @JsonPropertyDescription("The row's biz_tag.")
            @Nullable
            String tag,

            @Required @JsonPropertyDescription("A Secret with the keys username and password.") @Nullable
            SecretRef secretRef,

            @Default("Required")
            @JsonPropertyDescription(
                    "Required encrypts. Verified also checks that the server's certificate names the host, and is from a public CA or that of caKey.")
            SqlRow.@Nullable Tls tls,

            @Pattern(InvalidSpecException.SECRET_KEY_SYNTAX)
            @JsonPropertyDescription(
                    "For Verified: the key of the Secret that holds a private CA's certificates, in PEM. They replace the public CAs.")
            @Nullable
            String caKey) {}

    public record SecretRef(
            @Required
            @Pattern(InvalidSpecException.SECRET_NAME_SYNTAX)
            @JsonPropertyDescription(SpecFields.SECRET_NAME)
            @Nullable
            String name) {}

    static StoreSpec of(SqlRow row) {
        return new StoreSpec(new Sql(
                row.dialect(),
                row.host(),
                row.database(),
                row.table(),
                row.tag(),
                new SecretRef(row.secretName()),
                row.tls(),
                row.caKey().orElse(null)));
    }

    SqlRow row() {
        Sql row = SpecFields.required("spec.store.sql", sql);
        return new SqlRow(
                SpecFields.required("spec.store.sql.dialect", row.dialect),
                SpecFields.required("spec.store.sql.host", row.host),
                SpecFields.required("spec.store.sql.database", row.database),
                requireNonNullElse(row.table, DEFAULT_TABLE),
                SpecFields.required("spec.store.sql.tag", row.tag),
                SpecFields.required(
                        "spec.store.sql.secretRef.name",
                        SpecFields.required("spec.store.sql.secretRef", row.secretRef).name),
                requireNonNullElse(row.tls, SqlRow.Tls.Required),
                Optional.ofNullable(row.caKey));
    }
}
