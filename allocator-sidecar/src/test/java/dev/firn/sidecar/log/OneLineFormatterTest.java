package dev.firn.sidecar.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;

class OneLineFormatterTest {
    private final OneLineFormatter formatter = new OneLineFormatter();

    @Test
    void keepsQuotedTextOnItsOwnLine() {
        assertThat(formatter.format(new LogRecord(Level.WARNING, "a\nb\rc\u001bd\u0085e\u2028f\u202eg {0}'")))
                .endsWith("Z WARN a b c d e f g {0}'\n");
    }

    @Test
    void cutsALongMessage() {
        assertThat(formatter.format(new LogRecord(Level.INFO, "x".repeat(10_000))))
                .endsWith(" INFO " + "x".repeat(2_000) + "...\n");
    }

    @Test
    void keepsAnExceptionOnTheSameLine() {
        LogRecord event = new LogRecord(Level.WARNING, "Unexpected failure");
        event.setThrown(new IllegalStateException("a\nb"));

        assertThat(formatter.format(event))
                .hasLineCount(1)
                .contains("IllegalStateException: a b at [", getClass().getName());
    }
}
