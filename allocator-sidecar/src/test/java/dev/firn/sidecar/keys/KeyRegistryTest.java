package dev.firn.sidecar.keys;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.issuer.AllocatorRegistry;
import dev.firn.issuer.file.FileNameCache;
import dev.firn.issuer.queue.QueueContext;
import dev.firn.model.Bindings;
import dev.firn.model.Clock;
import dev.firn.sidecar.net.ConnectionLimit;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The rules that depend on time or on a full gateway, with a clock that the test moves. */
class KeyRegistryTest implements Clock {
    private static final int PLACES_WITH_NO_KEY = 20;
    private static final int PLACES_WITH_A_KEY = 80;

    private final Set<KeyAccess> open = new HashSet<>();
    private long nowNs;
    private KeyRegistry keys;

    @BeforeEach
    void start(@TempDir Path folder) {
        AllocatorRegistry none = new AllocatorRegistry(
                new Bindings(Map.of(), false), null, new FileNameCache(folder), new QueueContext(null, null, this));
        keys = new KeyRegistry(none, ConnectionLimit.forGateway(101 * 48 * 1024), null, this);
        keys.replace(List.of(key("a"), key("b")));
    }

    @Test
    void closesAConnectionTenSecondsAfterItLastHadAKey() {
        KeyAccess never = connect(1, null);
        KeyAccess kept = connect(1, "a");
        KeyAccess revoked = connect(1, "b");
        KeyAccess replica = connect(1, null);
        replica.keepOpenForReplica();

        passSeconds(9);
        never.presentKey("wrong");
        keys.replace(List.of(key("a")));
        assertThat(open).hasSize(4);
        passSeconds(1);
        assertThat(open).containsOnly(kept, revoked, replica);
        passSeconds(9);
        assertThat(open).containsOnly(kept, replica);
        assertThat(replica.mayDraw("orders")).isFalse();
    }

    @Test
    void oneAddressCannotCrowdOutAnotherThatHasYetToShowItsKey() {
        KeyAccess slow = connect(1, null);

        IntStream.range(0, 500).forEach(i -> connect(2, null));

        assertThat(open).hasSize(PLACES_WITH_NO_KEY).contains(slow);
    }

    @Test
    void aFullGatewayMakesRoomAtTheCostOfTheKeyWithMostConnections() {
        IntStream.range(0, 200).forEach(i -> connect(1, "a"));
        List<KeyAccess> others =
                Stream.generate(() -> connect(1, "b")).limit(30).toList();
        IntStream.range(0, 200).forEach(i -> connect(1, "a"));

        assertThat(open).hasSize(PLACES_WITH_A_KEY).containsAll(others);
    }

    @Test
    void aKeyThatAsksForUnknownNamesIsSlowedAlone() {
        KeyAccess guessing = connect(1, "a");

        assertThat(Stream.generate(() -> reasonForUnknownName(guessing)).limit(100))
                .containsOnly("UnknownName");
        assertThat(reasonForUnknownName(guessing)).isEqualTo("KeyRateLimited");
        assertThat(reasonForUnknownName(connect(1, "b"))).isEqualTo("UnknownName");
        passSeconds(1);
        assertThat(reasonForUnknownName(guessing)).isEqualTo("UnknownName");
    }

    @Test
    void noMixOfBatchesBeatsTheRateByMoreThanOneBurstOrFallsFarBelowIt() {
        Random random = new Random(2);
        for (int trial = 0; trial < 200; trial++) {
            int perSecond = 1 + random.nextInt(10_000);
            int largest = 1 + random.nextInt(3 * perSecond);
            TokenBucket bucket = new TokenBucket(this, perSecond);
            long startNs = nowNs;
            long taken = 0;
            for (int request = 0; request < 200; request++) {
                int count = 1 + random.nextInt(largest);
                for (long waitMs = bucket.waitMs(count); waitMs > 0; waitMs = bucket.waitMs(count)) {
                    nowNs += waitMs * 1_000_000;
                }
                bucket.take(count);
                taken += count;
                assertThat((double) taken)
                        .isBetween(
                                0.99e-9 * (nowNs - startNs) * perSecond,
                                1e-9 * (nowNs - startNs) * perSecond + Math.max(perSecond, largest) + 1e-3);
            }
        }
    }

    @Override
    public long wallMs() {
        return 0;
    }

    @Override
    public long monotonicNs() {
        return nowNs;
    }

    private void passSeconds(int seconds) {
        nowNs += seconds * 1_000_000_000L;
        keys.upkeep();
    }

    private KeyAccess connect(int machine, String secret) {
        AtomicReference<KeyAccess> access = new AtomicReference<>();
        access.set(keys.open(new InetSocketAddress("127.0.0." + machine, 1), () -> open.remove(access.get())));
        open.add(access.get());
        access.get().presentKey(secret);
        return access.get();
    }

    /** The empty name is refused with no request to the operator. */
    private static String reasonForUnknownName(KeyAccess access) {
        AtomicReference<String> reason = new AtomicReference<>();
        access.find("", queue -> reason.set("found"), refusal -> reason.set(refusal.reason()));
        return reason.get();
    }

    private static Key key(String name) {
        return new Key(name, Set.of(SecretDigest.of(name)), Set.of("*"), Key.Limits.DEFAULT);
    }
}
