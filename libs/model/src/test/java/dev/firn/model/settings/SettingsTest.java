package dev.firn.model.settings;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.model.testing.Specs;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class SettingsTest {
    private static final Layout.Order ORDER = Layout.Order.WorkerSequence;

    @Test
    void aWorkerRangeMustFitItsBits() {
        assertInvalid(() -> Specs.workers(1_025), "spec.workers.max is 1024, but 10 workerBits reach only 1023");
        assertInvalid(() -> new WorkerRange(5, 4), "spec.workers.min is 5: use 0 to 4");
    }

    @Test
    void aLayoutMustFitAPositiveLong() {
        assertInvalid(() -> new Layout(0, 1, 42, 10, 12, ORDER), "spec.layout needs 64 bits");
        assertInvalid(() -> new Layout(-1, 1, 41, 10, 12, ORDER), "spec.layout.epoch is out of range");
        assertInvalid(() -> new Layout(0, 0, 41, 10, 12, ORDER), "spec.layout.tick is 0ms: use 1ms to 1s");
        assertInvalid(() -> new Layout(0, 1, 41, 10, 0, ORDER), "spec.layout.sequenceBits is 0: use 1 to 30");
    }

    @Test
    void durationsAreBoundedInTheUsersUnits() {
        assertInvalid(() -> Specs.generator(1, 7_200_000), "spec.leaseDuration is 2h: use 10s to 1h");
        assertInvalid(
                () -> new ClockSettings(ClockSettings.OnRollback.Wait, 2_000, 0, 100, false),
                "spec.clock.maxWait is 2s: use 0ms to 1s");
    }

    @Test
    void aPoolMustStartAboveZeroAndBelowItsMax() {
        assertInvalid(() -> Specs.pool(0, 10, 1), "spec.start is 0: use 1 to 10");
        assertInvalid(() -> Specs.pool(11, 10, 1), "spec.start is 11: use 1 to 10");
        assertInvalid(() -> Specs.pool(1, 10, 0), "spec.maxRate is 0");
    }

    @Test
    void namespacesAreListedByExactName() {
        assertInvalid(
                () -> new CommonSettings(List.of("*"), List.of(), EncodingSettings.PLAIN, ClusterShare.WHOLE),
                "spec.allowedNamespaces holds \"*\"");
    }

    private static void assertInvalid(ThrowingCallable settings, String message) {
        assertThatThrownBy(settings).isInstanceOf(InvalidSpecException.class).hasMessageStartingWith(message);
    }
}
