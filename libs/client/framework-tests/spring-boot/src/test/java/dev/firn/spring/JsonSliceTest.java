package dev.firn.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.json.JsonTest;
import org.springframework.context.annotation.Configuration;

/** The mapper is Boot's own for Jackson 2, which Boot 4 has beside that for Jackson 3. */
@JsonTest(properties = {"firn.json.longs-as-strings=true", "logging.level.root=warn", "spring.main.banner-mode=off"})
class JsonSliceTest {
    @Configuration(proxyBeanMethods = false)
    static class Empty {}

    @Test
    void testSliceWritesLongsAsTheApplicationDoes(@Autowired ObjectMapper jackson2) throws IOException {
        assertThat(jackson2.writeValueAsString(List.of(1, 2L, new long[] {3}, OptionalLong.of(4))))
                .isEqualTo("[1,\"2\",[\"3\"],\"4\"]");
    }
}
