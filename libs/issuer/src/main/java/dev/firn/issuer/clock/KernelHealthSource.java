package dev.firn.issuer.clock;

import dev.firn.issuer.allocator.ClockHealth;
import java.io.IOException;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Clock health as the node's time daemon last told it to the kernel. */
public final class KernelHealthSource implements ClockHealthSource {
    private @Nullable Adjtimex adjtimex;

    @Override
    public CompletableFuture<ClockHealth> read() {
        try {
            if (adjtimex == null) {
                adjtimex = Adjtimex.link();
            }
            return CompletableFuture.completedFuture(judge(adjtimex.read()));
        } catch (IOException unavailable) {
            return CompletableFuture.failedFuture(unavailable);
        }
    }

    static ClockHealth judge(Adjtimex.Reading reading) {
        return reading.isSynchronized()
                ? ClockHealthRule.byErrorBound(reading.maxErrorUs() / 1e3, "the kernel")
                : ClockHealthRule.unsynchronized(
                        OptionalDouble.empty(),
                        "no time daemon has told the kernel that the clock is synchronized; chronyd does so only with rtcsync");
    }
}
