package dev.firn.core.issue;

import static dev.firn.core.testing.TestCluster.ORDERS;

import dev.firn.core.encode.PublicForm;
import dev.firn.core.protocol.Range;
import dev.firn.core.protocol.RangeGrant;
import dev.firn.core.protocol.Reply;
import dev.firn.core.protocol.Request;
import dev.firn.core.protocol.Window;
import dev.firn.core.protocol.WorkerGrant;
import dev.firn.core.settings.ClockSettings;
import dev.firn.core.settings.Layout;
import dev.firn.core.testing.FakeClock;
import dev.firn.core.testing.MemorySlot;
import java.util.random.RandomGenerator;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However threads interleave, a supply answers as if they had come one at a time. */
public class SupplyRaceTest {
    private static final String TOKEN = "0".repeat(32);

    /** The operations of a supply with one small grant, to which a second may come. */
    public abstract static class Operations {
        private final Supply supply;
        private final Supply.Exchange first;
        private final Reply secondGrant;

        Operations(Reply firstGrant, Reply secondGrant) {
            RandomGenerator zeros = () -> 0;
            Node node = new Node("boot", new FakeClock(), zeros, zeros, () -> ClockHealth.unknown("none"));
            this.supply = new Supply(ORDERS, node, new MemorySlot());
            this.first = supply.poll(1).orElseThrow();
            this.secondGrant = secondGrant;
            supply.accept(first, firstGrant);
            supply.draw(1); // Opens the one tick that starts at random, before Lincheck takes over all randomness.
        }

        @Operation
        public long draw() {
            return supply.draw(3) instanceof Draw.Run run ? run.last() : 0;
        }

        @Operation
        public boolean poll() {
            return supply.poll(0).isPresent();
        }

        @Operation
        public void accept() {
            supply.accept(first, secondGrant);
        }

        @Operation
        public long close() {
            return supply.close().map(Request.Release::unusedFromMs).orElse(0L);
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
