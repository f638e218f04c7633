package dev.firn.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.firn.client.Firn;
import dev.firn.client.FirnRefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manifests of docs/recipes.md. */
class RecipesTest {
    private String page;
    private Firn firn;

    @BeforeEach
    void serveTheManifests(@TempDir Path dir) throws IOException {
        page = Files.readString(Path.of("../../../docs/recipes.md"));
        String manifests = Pattern.compile("(?s)```yaml\\R(.*?)```")
                .matcher(page)
                .results()
                .map(block -> block.group(1))
                .collect(Collectors.joining("---\n"));
        firn = TestFirn.fromManifests(Files.writeString(dir.resolve("recipes.yaml"), manifests));
    }

    @Test
    void aDatedOrderNumber() {
        String before = firstOrderOfToday();
        assertThat(firn.ids("orders").nextString()).isIn(before, firstOrderOfToday());
        assertThat(firn.decode("orders", "ORD-20270101-000123")).isEqualTo(20270101000123L);
    }

    @Test
    void aFixedWidth() {
        assertThat(firn.ids("web-orders").nextStrings(25))
                .startsWith("WEB00001", "WEB00002")
                .endsWith("WEB00025");
        assertThat(firn.decode("web-orders", "WEB99999")).isEqualTo(99_999);
        assertThatExceptionOfType(FirnRefusedException.class).isThrownBy(() -> firn.encode("web-orders", 100_000));
    }

    @Test
    void aCouponCode() {
        List<String> codes = firn.ids("coupons").nextStrings(1_000);

        assertThat(codes)
                .doesNotHaveDuplicates()
                .allMatch(code -> code.matches("[0-9A-Z]{6}"))
                .isNotEqualTo(codes.stream().sorted().toList());
        assertThat(firn.decode("coupons", codes.get(999))).isEqualTo(1_000);
    }

    @Test
    void aCheckCharacter() {
        String first = firn.ids("customers").nextString();

        assertThat(page).contains("`" + first + "`");
        assertThat(firn.decode("customers", first)).isEqualTo(1_000_000);
        assertThatExceptionOfType(FirnRefusedException.class)
                .isThrownBy(() -> firn.decode("customers", first.replace("C-10", "C-01")));
    }

    @Test
    void anOrderIdThatRoutesToItsUsersShard() {
        assertThat(firn.ids("sharded-orders").forShard(81_723).nextLong() % 64).isEqualTo(59);
    }

    private static String firstOrderOfToday() {
        return "ORD-" + LocalDate.now(ZoneId.of("Asia/Shanghai")).format(DateTimeFormatter.BASIC_ISO_DATE) + "-000001";
    }
}
