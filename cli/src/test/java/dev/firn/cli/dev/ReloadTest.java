package dev.firn.cli.dev;

import static dev.firn.cli.dev.DevFixtures.pool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.cli.common.UserException;
import dev.firn.cli.dev.DevFixtures.RedisCaller;
import dev.firn.manifests.Catalog;
import dev.firn.manifests.ManifestLoader;
import dev.firn.model.Clock;
import dev.firn.model.SidecarPorts;
import dev.firn.sidecar.Sidecar;
import dev.firn.sidecar.SidecarOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reloads a real granter and sidecar, on a real folder. */
class ReloadTest {
    @TempDir
    private Path dir;

    private FileStore store;
    private Sidecar sidecar;
    private ManifestReloader reloader;

    @AfterEach
    void stop() throws IOException {
        sidecar.close();
        store.close();
    }

    /** The ranges are small, so that most reloads find a grant under way and the caller waiting for it. */
    @Test
    void aNameKeepsRisingUnderLoadWhileItMovesAndPoolsComeAndGo() throws IOException {
        String spec = "{start: 1, maxRate: 1000000, step: {min: 5, max: 5}, aliases: [%s]}";
        start(pool("a", spec.formatted("tag")));
        AtomicLong drawn = new AtomicLong();
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> caller = CompletableFuture.runAsync(() -> {
            try (RedisCaller redis = new RedisCaller(dir.resolve("redis.sock"))) {
                for (long last = 0; !done.get(); ) {
                    String reply = redis.incr("tag");
                    if (!reply.contains("AwaitingGrant")) {
                        long id = Long.parseLong(reply.substring(1));
                        assertThat(id).isGreaterThan(last);
                        last = id;
                        drawn.incrementAndGet();
                    }
                }
            } catch (IOException dropped) {
                throw new UncheckedIOException(dropped);
            }
        });
        Random random = new Random(1);
        List<String> pools = new ArrayList<>(List.of("a", "b", "c"));
        try {
            for (int round = 0; round < 15 && !caller.isDone(); round++) {
                Collections.shuffle(pools, random);
                String owner = pool(pools.get(0), spec.formatted("tag"));
                String other = pool(pools.get(1), spec.formatted(""));
                reloader.apply(catalog(random.nextBoolean() ? owner + other : other + owner));
                long before = drawn.get();
                await().atMost(Duration.ofMinutes(1))
                        .pollInterval(Duration.ofMillis(5))
                        .until(() -> drawn.get() > before + 10 || caller.isDone());
            }
        } finally {
            done.set(true);
        }
        caller.join();
    }

    @Test
    void aRefusedReloadChangesNoLedgerAndGrantsGoOn() throws IOException {
        start(pool("a", "{start: 1, step: {min: 5, max: 5}}"));
        Catalog frozen = catalog(pool("b", "{start: 1}") + pool("a", "{start: 1, encoding: {prefix: a_}}"));
        assertThatThrownBy(() -> reloader.apply(frozen))
                .isInstanceOf(UserException.class)
                .hasMessageContaining("change it back");
        Catalog moved = catalog(pool("a, namespace: shop", "{start: 1}"));
        assertThatThrownBy(() -> reloader.apply(moved)).hasMessageContaining("the name a has meant default/a");

        assertThat(store.resources()).hasSize(1);
        try (RedisCaller redis = new RedisCaller(dir.resolve("redis.sock"))) {
            for (int id = 1; id <= 50; id++) {
                assertThat(redis.incr("a")).isEqualTo(":" + id);
            }
        }
    }

    @Test
    void aLedgerThatWasDeletedWhileServedIsNotCreatedAgain() throws IOException {
        start(pool("a", "{start: 1}"));
        Files.delete(dir.resolve("ledgers/default.a.json"));
        Catalog more = catalog(pool("b", "{start: 1}") + pool("a", "{start: 1}"));
        assertThatThrownBy(() -> reloader.apply(more)).isInstanceOf(UserException.class);
        assertThat(store.resources()).isEmpty();
    }

    private void start(String manifests) throws IOException {
        Catalog catalog = catalog(manifests);
        SealedCheckpoints checkpoints = new SealedCheckpoints(dir);
        store = FileStore.open(dir);
        LocalOperator operator = LocalOperator.start(
                store, checkpoints, catalog, List.of(), RecoveryOptions.NONE, Clock.SYSTEM, notice -> {});
        sidecar = Sidecar.start(
                new SidecarOptions(
                        catalog.bindings(),
                        dir,
                        checkpoints.folder(),
                        Optional.empty(),
                        "127.0.0.1",
                        new SidecarPorts(DevFixtures.freePorts()),
                        Optional.empty()),
                operator);
        assertThat(sidecar.awaitIds(Duration.ofMinutes(1))).isEmpty();
        reloader = new ManifestReloader(catalog.bindings(), operator, sidecar, notice -> {});
    }

    private Catalog catalog(String manifests) throws IOException {
        return ManifestLoader.load(List.of(Files.writeString(dir.resolve("ids.yaml"), manifests)));
    }
}
