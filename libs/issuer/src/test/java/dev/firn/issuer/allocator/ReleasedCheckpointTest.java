package dev.firn.issuer.allocator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.issuer.testing.MemoryCheckpointStore;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.Layout;
import dev.firn.model.testing.FakeClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Checkpoints in format 1, as version 0.1.0 wrote them after it had issued 3 tickets and some orders. */
class ReleasedCheckpointTest {
    private static final long CEILING_MS = 0x1a2d3ac9951L;
    private static final long LAST_TICK = 0x75cc8cb2cL;

    private final FakeClock clock = new FakeClock();

    @Test
    void aPoolGoesOnInItsRangeWithoutTheOperator() throws IOException {
        assertThat(resume("stopped", "tickets").draw(2_000)).isEqualTo(new DrawResult.Run(4, 997, 1));
        assertThat(resume("running", "tickets").draw(2_000)).isEqualTo(new DrawResult.Run(66, 935, 1));
    }

    @Test
    void aGeneratorGoesOnInItsWindowAsTheSameHolder() throws IOException {
        IdAllocator allocator = resume("running", "orders");
        assertThat(((AllocatorStatus.Snowflakes) allocator.status().holdings().orElseThrow()).layout())
                .isEqualTo(Layout.DEFAULT);
        assertThat(allocator.poll(0).orElseThrow().request().token()).isEqualTo("a1c52b650639ddebdb5ce87d8ae88ef3");

        Layout.Parts parts = Layout.DEFAULT
                .decode(((DrawResult.Run) allocator.draw(1)).first())
                .orElseThrow();
        assertThat(parts.workerId()).isEqualTo(4);
        assertThat(parts.time().toEpochMilli()).isBetween(Layout.DEFAULT.startMs(LAST_TICK + 1), CEILING_MS - 1);
    }

    @Test
    void aReleasedWorkerIdStaysReleased() throws IOException {
        IdAllocator allocator = resume("stopped", "orders");
        assertThat(allocator.draw(1)).isInstanceOf(DrawResult.Wait.class);
        assertThat(((Request.Release) allocator.close().orElseThrow()).unusedFromMs())
                .isEqualTo(Layout.DEFAULT.startMs(LAST_TICK + 1));
    }

    private IdAllocator resume(String state, String name) throws IOException {
        MemoryCheckpointStore checkpointStore = new MemoryCheckpointStore();
        checkpointStore.write(Files.readAllBytes(Path.of("src/test/resources/checkpoint-1", state, "default." + name)));
        Checkpoint saved =
                Checkpoint.decode(checkpointStore.read().orElseThrow()).orElseThrow();
        if (saved.progress().orElseThrow() instanceof SnowflakeIssuer.Saved snowflakes) {
            // The same boot, so both clocks go on from where they were.
            clock.step(snowflakes.clock().highestWallMs() - clock.wallMs());
            clock.sleptFor(
                    clock.monotonicMs() - clock.wallMs() + snowflakes.clock().goodOffsetMs());
        }
        Random random = new Random(1);
        IssuerEnvironment node =
                new IssuerEnvironment(saved.bootId(), clock, random, random, () -> ClockHealth.unknown("none"));
        return new IdAllocator(new ResourceKey("default", name), node, checkpointStore);
    }
}
