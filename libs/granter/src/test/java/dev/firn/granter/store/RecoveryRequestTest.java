package dev.firn.granter.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryRequestTest {
    private static final String LARGEST = "ledger=uid at=1798761600000 floor=9223372036854775807";

    @Test
    void readsTheAnnotationWithAndWithoutAFloor() {
        assertThat(RecoveryRequest.parse("ledger=uid at=7"))
                .contains(new RecoveryRequest("uid", 7, OptionalLong.empty()));
        assertThat(RecoveryRequest.parse(LARGEST))
                .contains(new RecoveryRequest("uid", 1_798_761_600_000L, OptionalLong.of(Long.MAX_VALUE)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "true", "ledger=u at=7 floor=-1", "ledger=u at=7 floor=9223372036854775808"})
    void anythingElseIsNoConsent(String text) {
        assertThat(RecoveryRequest.parse(text)).isEmpty();
    }

    @Test
    void mangledTextIsIgnoredOrReadConsistently() {
        Random random = new Random(1);
        int read = 0;
        for (int i = 0; i < 10_000; i++) {
            char[] text = LARGEST.toCharArray();
            text[random.nextInt(text.length)] = (char) random.nextInt(128);
            Optional<RecoveryRequest> request = RecoveryRequest.parse(new String(text));
            if (request.isPresent()) {
                read++;
                assertThat(RecoveryRequest.parse(request.get().format())).isEqualTo(request);
            }
        }
        assertThat(read).isBetween(100, 9_000);
    }
}
