package dev.firn.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.client.testing.EmbeddedSidecar;
import dev.firn.model.encoding.Format;
import dev.firn.model.settings.EncodingSettings;
import dev.firn.model.settings.Settings;
import dev.firn.model.testing.Specs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link Ids#forShard}, against the real sidecar. */
class ShardsTest {
    @TempDir
    Path dir;

    private EmbeddedSidecar sidecar;
    private Firn firn;

    @BeforeEach
    void start() throws IOException {
        Settings orders = Specs.encoded(
                new EncodingSettings(Format.Base32, "ord_", Optional.empty()), Specs.generator(Specs.sharded(4)));
        sidecar = new EmbeddedSidecar(
                dir, "orders,tickets", Map.of("orders", orders, "tickets", Specs.poolFrom(1)), Duration.ZERO);
        firn = Firn.builder().socket(sidecar.socket()).connect();
    }

    @AfterEach
    void stop() {
        firn.close();
        sidecar.close();
    }

    @Test
    void threadsDrawDistinctRisingIdsInTheirShards() {
        List<long[]> drawn = Stream.of(
                        firn.ids("orders"), firn.ids("orders"), firn.idsPerThread("orders"), firn.rawIds("orders"))
                .map(ids -> CompletableFuture.supplyAsync(
                        () -> new Random(1)
                                .longs(10_000, 0, Long.MAX_VALUE)
                                .map(shard -> {
                                    long id = ids.forShard(shard).nextLong();
                                    assertThat(id % 16).isEqualTo(shard % 16);
                                    return id;
                                })
                                .toArray(),
                        work -> new Thread(work).start()))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();

        assertThat(drawn).allSatisfy(ids -> assertThat(ids).isSorted());
        assertThat(drawn.stream().flatMapToLong(LongStream::of).distinct().count())
                .isEqualTo(40_000);
    }

    @Test
    void stringsAndBatchesDecodeToTheShard() {
        Ids ids = firn.ids("orders").forShard(1).forShard(81_723);

        assertThat(ids.nextString()).startsWith("ord_");
        assertThat(ids.nextStrings(300))
                .hasSize(300)
                .allMatch(id ->
                        firn.parts("orders", firn.decode("orders", id)).shard().orElseThrow() == 81_723 % 16);
    }

    @Test
    void aMissingUnwantedOrNegativeShardIsRefused() {
        firn.ids("orders").forShard(1).nextLongs(1_000);

        assertThatThrownBy(firn.ids("orders")::nextLong)
                .isInstanceOf(FirnRefusedException.class)
                .hasMessageContaining("forShard");
        assertThatThrownBy(firn.ids("orders")::nextString).isInstanceOf(FirnRefusedException.class);
        assertThatThrownBy(firn.ids("tickets").forShard(1)::nextLong)
                .isInstanceOf(FirnRefusedException.class)
                .hasMessageContaining("has no spec.layout.shardBits");
        assertThatThrownBy(() -> firn.ids("orders").forShard(-1))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("from 0 to");
        assertThat(firn.ids("tickets").nextLong()).isEqualTo(1);
    }

    @Test
    void theClientInMemorySuitsEveryNumberOfShardBits() {
        Ids ids = Firn.inMemory().ids("any");
        long[] drawn = {
            ids.forShard(81_723).nextLong(), ids.nextLong(), ids.forShard(2).nextLong()
        };

        assertThat(drawn).isSorted().doesNotHaveDuplicates();
        assertThat(drawn[0] % 65_536).isEqualTo(81_723 % 65_536);
        assertThat(drawn[2] % 65_536).isEqualTo(2);
    }
}
