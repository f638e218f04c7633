package dev.firn.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.client.Firn;
import dev.firn.client.FirnRefusedException;
import dev.firn.client.IdParts;
import dev.firn.manifests.ManifestException;
import dev.firn.model.encoding.Format;
import dev.firn.model.encoding.IdCodec;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.encoding.ScrambleKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TestFirnTest {
    private static final String KEY = "a key of enough length";
    private static final String SCRAMBLED =
            "{start: 1, max: 50, encoding: {prefix: s_, scramble: {secretRef: {name: firn, key: k}, fingerprint: '%s'}}}"
                    .formatted(ScrambleKey.fingerprint(KEY));
    private static final String SECRET = "{apiVersion: v1, kind: Secret, metadata: {name: firn}, stringData: {k: %s}}";

    @TempDir
    Path dir;

    @Test
    void generatorHasItsPrefixLayoutAndWorkers() throws IOException {
        Firn firn = serve(resource(
                "IdGenerator",
                "{workers: {min: 7, max: 7}, clock: {requireSync: true}, encoding: {format: Base32, prefix: ord_}}"));
        Instant before = Instant.now();

        String id = firn.ids("ids").nextString();

        assertThat(id).matches("ord_[0-9A-Z]{13}");
        IdParts parts = firn.parts("ids", firn.decode("ids", id));
        assertThat(parts.workerId()).isEqualTo(7);
        assertThat(parts.time()).isBetween(before.minusSeconds(1), Instant.now().plusSeconds(1));
        assertThat(firn.status().isReady()).isTrue();
    }

    @Test
    void shardsAreRequiredOnlyWhereTheManifestHasThem() throws IOException {
        Firn firn = serve(resource("IdGenerator", "{layout: {shardBits: 6}}"));

        assertThat(firn.ids("ids").forShard(81_723).nextLong() % 64).isEqualTo(81_723 % 64);
        assertThatThrownBy(firn.ids("ids")::nextLong).hasMessageContaining("gives no shard");
        assertThatThrownBy(serve(pool("{start: 1}")).ids("ids").forShard(1)::nextLong)
                .hasMessageContaining("has no spec.layout.shardBits");
    }

    @Test
    void intPoolEndsAtItsMax() throws IOException {
        Firn firn = serve(pool("{start: 2147483646, max: 2147483647, aliases: [old]}"));

        assertThat(firn.ids("ids").nextInt()).isEqualTo(Integer.MAX_VALUE - 1);
        assertThat(firn.ids("old").nextInt()).isEqualTo(Integer.MAX_VALUE);
        assertThatThrownBy(firn.ids("ids")::nextLong)
                .isInstanceOf(FirnRefusedException.class)
                .hasMessageStartingWith("PoolSpent");
        assertThat(firn.status().isReady()).isFalse();
    }

    @Test
    void poolThatWouldOutgrowAnIntGivesNone() throws IOException {
        assertThatThrownBy(serve(pool("{start: 1}")).ids("ids")::nextInt)
                .hasMessageContainingAll("TooWideForInt", "spec.max");
    }

    @Test
    void mistakesAreRefused() throws IOException {
        assertThatThrownBy(serve(pool("{}")).ids("isd")::nextLong)
                .isInstanceOf(FirnRefusedException.class)
                .hasMessage("UnknownName: The manifests have no name \"isd\". Use one of ids, or declare it.");
        assertThatThrownBy(() -> serve(pool("{strat: 1}")))
                .isInstanceOf(ManifestException.class)
                .hasMessageContainingAll("ids.yaml", "spec.strat");
        assertThatThrownBy(() -> serve(pool(SCRAMBLED), SECRET.formatted("another key of enough length")))
                .isInstanceOf(ManifestException.class)
                .hasMessageContaining("fingerprint");
    }

    @Test
    void scrambledPoolUsesItsOwnKeyOrElseAStandIn() throws IOException {
        IdCodec real = new IdCodec(new PublicForm(Format.Decimal, "s_", Optional.of(ScrambleKey.derive(KEY, 1, 50))));
        List<String> expected =
                IntStream.rangeClosed(1, 50).mapToObj(real::encode).toList();
        Firn keyless = serve(pool(SCRAMBLED));

        assertThat(serve(pool(SCRAMBLED), SECRET.formatted(KEY)).ids("ids").nextStrings(50))
                .isEqualTo(expected);
        assertThatThrownBy(keyless.ids("ids")::nextLong)
                .hasMessageContainingAll("spec.encoding.scramble", "nextString");
        List<String> ids = keyless.ids("ids").nextStrings(50);
        assertThat(ids).isNotEqualTo(expected).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(keyless.decode("ids", ids.get(9))).isEqualTo(10);
    }

    @Test
    void poolWithARowNeedsNoDatabase() throws IOException {
        Firn firn = serve(
                pool(
                        "{store: {sql: {dialect: MySQL, host: 'localhost:3306', database: leaf, tag: order, secretRef: {name: firn}}}}"));

        assertThat(firn.ids("ids").nextLongs(2)).containsExactly(1, 2);
    }

    @Test
    void threadsGetEachIdOnceOverManyGrants() throws IOException {
        Firn firn = serve(pool("{start: 1, step: {min: 10, max: 100}}"));

        List<CompletableFuture<long[]>> threads = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> firn.ids("ids").nextLongs(5_000), call -> new Thread(call).start()))
                .limit(4)
                .toList();

        assertThat(threads.stream()
                        .flatMapToLong(thread -> LongStream.of(thread.join()))
                        .sorted()
                        .toArray())
                .isEqualTo(LongStream.rangeClosed(1, 20_000).toArray());
    }

    private static String pool(String spec) {
        return resource("SegmentPool", spec);
    }

    private static String resource(String kind, String spec) {
        return "{apiVersion: firn.dev/v1alpha1, kind: %s, metadata: {name: ids}, spec: %s}".formatted(kind, spec);
    }

    private Firn serve(String... documents) throws IOException {
        return TestFirn.fromManifests(Files.writeString(dir.resolve("ids.yaml"), String.join("\n---\n", documents)));
    }
}
