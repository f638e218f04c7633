package dev.firn.sidecar.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LogTest {
    private final List<String> lines = new ArrayList<>();
    private final Log log = new Log(lines::add);

    @Test
    void keepsQuotedTextOnItsOwnLine() {
        log.warn("a\nb\rc\u001bd\u0085e\u2028f\u202eg");

        assertThat(lines).singleElement().asString().endsWith("Z WARN a b c d e f g");
    }

    @Test
    void cutsALongMessage() {
        log.info("x".repeat(10_000));

        assertThat(lines).singleElement().asString().endsWith(" INFO " + "x".repeat(2_000) + "...");
    }
}
