package dev.firn.sql;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.settings.SqlRow;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcRowsTest {
    /** MariaDB's driver would open the first two. */
    @ParameterizedTest
    @ValueSource(
            strings = {"ca.pem", "file:ca.pem", "", "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----"})
    void aCaThatIsNoCertificateIsRefusedBeforeAnyConnection(String ca) {
        JdbcRows rows = new JdbcRows(List.of("db:3306"), "", (namespace, name, key) -> ca);
        SqlRow row = new SqlRow(
                SqlRow.Dialect.MySQL,
                "db:3306",
                "leaf",
                "leaf_alloc",
                "a",
                "firn",
                SqlRow.Tls.Verified,
                Optional.of("ca.crt"));

        assertThatThrownBy(() -> rows.checkAccess(new ResourceKey("shop", "a"), row))
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll("ca.crt of Secret shop/firn", "PEM");
    }
}
