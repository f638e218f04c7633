package dev.firn.model.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.protocol.Reply;
import org.assertj.core.api.AbstractStringAssert;

/** Asserts a refusal's reason, and goes on to its detail. */
public final class Refusals {
    private Refusals() {}

    public static AbstractStringAssert<?> assertRefused(Reason reason, Reply reply) {
        assertThat(reply).isInstanceOf(Refusal.class);
        Refusal refusal = (Refusal) reply;
        assertThat(refusal.reason()).as(refusal.detail()).isEqualTo(reason.name());
        return assertThat(refusal.detail());
    }

    public static AbstractStringAssert<?> assertRefused(Reason reason, Runnable attempt) {
        try {
            attempt.run();
        } catch (RefusedException refused) {
            return assertRefused(reason, refused.refusal());
        }
        throw new AssertionError("Expected a refusal for " + reason);
    }
}
