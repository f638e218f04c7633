package dev.firn.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.model.encoding.IdCodec;
import dev.firn.model.encoding.PublicForm;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class FormLookupTest {
    private static final IdForm FORM =
            new IdForm("orders", new IdCodec(PublicForm.PLAIN), false, Optional.empty(), OptionalLong.empty());

    private final List<Long> leftMs = new ArrayList<>();
    private int failures;
    private final FormLookup lookup =
            new FormLookup("orders", Duration.ofMillis(500), new FakeMonotonicClock(), left -> {
                leftMs.add(left.toMillis());
                if (failures-- > 0) {
                    throw new FirnUnavailableException(new Problem("Unreachable", "Down."), null);
                }
                return FORM;
            });

    @Test
    void retriesUntilTheTimeoutAndKeepsTheFirstAnswer() {
        failures = 7;

        assertThatThrownBy(lookup::form).hasMessage("Unreachable: Down.");
        assertThat(List.of(lookup.form(), lookup.form())).containsOnly(FORM);
        assertThat(leftMs).containsExactly(500L, 500L, 490L, 460L, 390L, 240L, 40L, 500L);
    }

    @Test
    void interruptAndCloseEndTheWait() {
        Thread.currentThread().interrupt();
        assertThatThrownBy(lookup::form).hasMessageStartingWith("Interrupted");
        assertThat(Thread.interrupted()).isTrue();

        lookup.close();
        assertThatThrownBy(lookup::form).isInstanceOf(IllegalStateException.class);
    }
}
