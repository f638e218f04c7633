package dev.firn.operator.reconcile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.crds.FirnResource;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.Kind;
import dev.firn.operator.testing.Replica;
import dev.firn.operator.testing.StandInApiServer;
import dev.firn.operator.testing.Training;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HeartbeatIT {
    /** A heartbeat is due within 28.5 s of the last. The rest is slack for a busy machine. */
    private static final Duration ON_TIME = Duration.ofSeconds(40);

    /** The slow pools are over a minute's work for the threads that reconcile resources, and are then retried. */
    @Test
    void heartbeatsStayOnTimeBehindABacklogAndAfterTheResourceIsDeleted() throws IOException {
        try (StandInApiServer api = new StandInApiServer(request -> {});
                Replica replica = Replica.packaged(api)) {
            ResourceKey kept = Training.declare(api, replica, Kind.IdGenerator, "kept", "{}");
            ResourceKey deleted = Training.declare(api, replica, Kind.IdGenerator, "deleted", "{}");
            api.fail("GET .*/segmentpools/slow-.*", 504, Duration.ofSeconds(7));
            for (int i = 0; i < 100; i++) {
                Training.create(api, Kind.SegmentPool, "slow-" + i, "{}");
            }

            FirnResource.at(api.client(), Kind.IdGenerator, deleted).delete();
            await().atMost(Duration.ofSeconds(15))
                    .until(() -> !api.ledger(deleted).declared());

            long sinceMs = System.currentTimeMillis();
            await().atMost(ON_TIME)
                    .pollInterval(Duration.ofSeconds(1))
                    .untilAsserted(() -> assertThat(List.of(kept, deleted))
                            .allMatch(it -> api.ledger(it).heartbeatMs() > sinceMs));
        }
    }

    @Test
    void heartbeatsResumeWhenAClockThatWasAheadIsSetBack(@TempDir Path folder) throws IOException {
        Path offset = folder.resolve("offset");
        setOffset(offset, "+0");
        AtomicInteger reads = new AtomicInteger();
        try (StandInApiServer api = new StandInApiServer(
                        request -> reads.addAndGet(request.matches("GET .*/idledgers/.*") ? 1 : 0));
                Replica replica = Replica.packaged(api, fakeTime(offset))) {
            ResourceKey orders = Training.declare(api, replica, Kind.IdGenerator, "orders", "{}");
            // With the resource gone, only the heartbeat controller reads the ledger.
            FirnResource.at(api.client(), Kind.IdGenerator, orders).delete();
            await().atMost(ON_TIME).until(() -> !api.ledger(orders).declared());

            // Each attempt now fails the check of the clock, and its retry is scheduled an hour ahead.
            setOffset(offset, "+3600");
            int before = reads.get();
            await().atMost(Duration.ofMinutes(1)).until(() -> reads.get() > before + 3);
            setOffset(offset, "+0");

            long sinceMs = api.ledger(orders).heartbeatMs();
            await().atMost(ON_TIME)
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> api.ledger(orders).heartbeatMs() > sinceMs);
        }
    }

    private static void setOffset(Path file, String seconds) throws IOException {
        Files.move(Files.writeString(file.resolveSibling("next"), seconds), file, StandardCopyOption.ATOMIC_MOVE);
    }

    /** The dynamic loader replaces $LIB with the machine's library folder. */
    private static Map<String, String> fakeTime(Path offset) {
        return Map.of(
                "LD_PRELOAD", "/usr/$LIB/faketime/libfaketimeMT.so.1",
                "FAKETIME_TIMESTAMP_FILE", offset.toString(),
                "FAKETIME_NO_CACHE", "1",
                "FAKETIME_DONT_FAKE_MONOTONIC", "1",
                "FAKETIME_FORCE_MONOTONIC_FIX", "0");
    }
}
