package dev.firn.issuer.allocator;

import static dev.firn.model.testing.Specs.ORDERS;

import dev.firn.issuer.testing.MemoryCheckpointStore;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.Range;
import dev.firn.model.protocol.RangeGrant;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.Window;
import dev.firn.model.protocol.WorkerGrant;
import dev.firn.model.settings.ClockSettings;
import dev.firn.model.settings.Layout;
import dev.firn.model.testing.FakeClock;
import java.util.random.RandomGenerator;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However threads interleave, an allocator answers as if they had come one at a time. */
public class IdAllocatorRaceTest {
    private static final String TOKEN = "0".repeat(32);

    /** The operations of an allocator with one small grant, to which a second may come. */
    public abstract static class Operations {
        private final IdAllocator allocator;
        private final IdAllocator.Exchange first;
        private final Reply secondGrant;

        Operations(Reply firstGrant, Reply secondGrant) {
            RandomGenerator zeros = () -> 0;
            IssuerEnvironment node =
                    new IssuerEnvironment("boot", new FakeClock(), zeros, zeros, () -> ClockHealth.unknown("none"));
            this.allocator = new IdAllocator(ORDERS, node, new MemoryCheckpointStore());
            this.first = allocator.poll(1).orElseThrow();
            this.secondGrant = secondGrant;
            allocator.accept(first, firstGrant);
            allocator.draw(1); // Opens the one tick that starts at random, before Lincheck takes over all randomness.
        }

        @Operation
        public long draw() {
            return allocator.draw(3) instanceof DrawResult.Run run ? run.last() : 0;
        }

        @Operation
        public boolean poll() {
            return allocator.poll(0).isPresent();
        }

        @Operation
        public void accept() {
            allocator.accept(first, secondGrant);
        }

        @Operation
        public long close() {
            return allocator
                    .close()
                    .map(release -> ((Request.Release) release).unusedFromMs())
                    .orElse(0L);
        }
    }

    public static final class OfGenerator extends Operations {
        private static final Layout FOUR_A_TICK = new Layout(0, 1, 41, 1, 2, Layout.Order.WorkerSequence);

        public OfGenerator() {
            super(grant(0, 1), grant(1, 3));
        }

        private static Reply grant(int workerId, int ticks) {
            Window window = new Window(workerId, FakeClock.START_MS, FakeClock.START_MS + ticks);
            return new WorkerGrant(
                    "uid",
                    TOKEN,
                    window,
                    FOUR_A_TICK,
                    ClockSettings.DEFAULT,
                    10_000,
                    FakeClock.START_MS,
                    PublicForm.PLAIN);
        }
    }

    public static final class OfPool extends Operations {
        public OfPool() {
            super(
                    new RangeGrant("uid", TOKEN, new Range(1, 4), 1_000, 0, PublicForm.PLAIN),
                    new RangeGrant("uid", TOKEN, new Range(11, 20), 1_000, 0, PublicForm.PLAIN));
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {OfGenerator.class, OfPool.class})
    void isLinearizable(Class<?> operations) {
        new ModelCheckingOptions()
                .iterations(8)
                .invocationsPerIteration(25)
                .threads(2)
                .actorsPerThread(3)
                .actorsBefore(0)
                .actorsAfter(1)
                .check(operations);
    }
}
