package dev.firn.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FirnHealthTest {
    @Test
    void isDownOnlyOnceIdsRunOut() {
        assertThat(inOutage(true).up()).isTrue();
        assertThat(inOutage(false).up()).isFalse();
        assertThat(inOutage(false).names()).isEqualTo(Map.of("orders", "Not ready. OperatorUnavailable: Check it."));
    }

    private static FirnHealth inOutage(boolean ready) {
        Problem problem = new Problem("OperatorUnavailable", "Check it.");
        return FirnHealth.of(new SidecarStatus(
                Map.of("orders", new SidecarStatus.Name(ready, Optional.empty(), Optional.of(problem))), "Unknown"));
    }
}
