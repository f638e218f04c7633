package dev.firn.granter;

import static dev.firn.model.testing.Specs.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.granter.store.Holder;
import dev.firn.granter.testing.TestCluster;
import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.allocator.IdAllocator;
import dev.firn.model.encoding.Format;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.encoding.ScrambleKey;
import dev.firn.model.protocol.LedgerNotice;
import dev.firn.model.protocol.Range;
import dev.firn.model.protocol.RangeGrant;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.Window;
import dev.firn.model.protocol.WireFormat;
import dev.firn.model.protocol.WorkerGrant;
import dev.firn.model.settings.ClockSettings;
import dev.firn.model.settings.Layout;
import dev.firn.model.testing.FakeClock;
import dev.firn.model.testing.Specs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrantProtocolTest {
    private static final String TOKEN = "0123456789abcdef".repeat(2);
    private static final WorkerGrant WORKER_GRANT = new WorkerGrant(
            "uid",
            TOKEN,
            new Window(5, FakeClock.START_MS, FakeClock.START_MS + 1),
            new Layout(1_288_834_974_657L, 10, 39, 16, 8, Layout.Order.SequenceWorker),
            new ClockSettings(ClockSettings.OnRollback.Wait, 7, 1_500, 2_500, true),
            90_000,
            FakeClock.START_MS + 2,
            PublicForm.PLAIN);
    private static final List<Request> REQUESTS = List.of(
            new Request.Grant(ORDERS, TOKEN, OptionalInt.of(3), 1, Long.MAX_VALUE),
            new Request.Grant(ORDERS, TOKEN, OptionalInt.empty(), 0, 0),
            new Request.Release(ORDERS, TOKEN, OptionalInt.of(3), FakeClock.START_MS),
            new Request.Lookup("User.Profile"),
            new Request.CheckIn(ORDERS, TOKEN, "r"));
    private static final List<Reply> REPLIES = List.of(
            WORKER_GRANT,
            new RangeGrant(
                    "uid",
                    TOKEN,
                    new Range((1L << 53) + 1, Long.MAX_VALUE, 2),
                    600_000,
                    4,
                    new PublicForm(
                            Format.Base62, "t_", Optional.of(new ScrambleKey(TOKEN + TOKEN, 1, Long.MAX_VALUE)))),
            new Refusal("KnownOnlyToANewerOperator", "Wait.", 250),
            new Reply.Released(),
            new Reply.Found(ORDERS),
            new Reply.Found(ORDERS, 7),
            new Reply.CheckedIn(new LedgerNotice(7, "r")));
    private static final List<Object> ODD_VALUES = List.of(
            "",
            "0",
            "1",
            "-1",
            "63",
            "2147483648",
            "9223372036854775807",
            "9223372036854775808",
            "1e3",
            " 1",
            "\u0661",
            "true",
            "Grant",
            "Release",
            "RangeGrant",
            "WorkerGrant",
            "a/b/c",
            7,
            List.of("1"));

    @Test
    void everyMessageSurvivesARoundTripAndAnUnknownField() {
        REQUESTS.forEach(it -> assertThat(WireFormat.readRequest(with(WireFormat.write(it), "new", 1)))
                .isEqualTo(it));
        REPLIES.forEach(it -> assertThat(WireFormat.readReply(with(WireFormat.write(it), "new", 1)))
                .isEqualTo(it));
    }

    /** Sidecars outlive upgrades, so these names and values never change. */
    @Test
    void version1IsPinned() {
        Stream<Map<String, String>> messages = Stream.concat(
                REQUESTS.stream().map(WireFormat::write), REPLIES.stream().map(WireFormat::write));
        assertThat(messages.map(it -> new TreeMap<>(it).toString().replace(TOKEN, "T")))
                .containsExactly(
                        "{needed=1, resource=shop/orders, token=T, type=Grant, wanted=9223372036854775807, workerId=3}",
                        "{needed=0, resource=shop/orders, token=T, type=Grant, wanted=0}",
                        "{resource=shop/orders, token=T, type=Release, unusedFromMs=1798761600000, workerId=3}",
                        "{name=User.Profile, type=Lookup}",
                        "{receipt=r, resource=shop/orders, token=T, type=CheckIn}",
                        "{ceilingMs=1798761600001, epochMs=1288834974657, floorMs=1798761600000, format=Decimal,"
                                + " leaseDurationMs=90000, ledgerUid=uid, maxLeadMs=1500, maxSkewMs=2500, maxWaitMs=7,"
                                + " onRollback=Wait, operatorNowMs=1798761600002, order=SequenceWorker, prefix=,"
                                + " requireSync=true, scrambled=false, sequenceBits=8,"
                                + " tickMs=10, timestampBits=39, token=T, type=WorkerGrant, workerBits=16, workerId=5}",
                        "{bufferDurationMs=600000, first=9007199254740993, format=Base62, last=9223372036854775807,"
                                + " ledgerUid=uid, prefix=t_, randomGaps=4, scrambleKey=TT, scrambleMax=9223372036854775807,"
                                + " scrambleMin=1, scrambled=true, stride=2, token=T, type=RangeGrant}",
                        "{detail=Wait., reason=KnownOnlyToANewerOperator, retryAfterMs=250, type=Refusal}",
                        "{type=Released}",
                        "{resource=shop/orders, type=Found}",
                        "{resource=shop/orders, type=Found, voidThrough=7}",
                        "{receipt=r, type=CheckedIn, voidThrough=7}");
    }

    @ParameterizedTest
    @CsvSource({
        "token, short, token must be 32 hexadecimal digits",
        "type, Steal, type must be Grant",
        "needed, -1, needed must be a whole number",
        "workerId, 2147483648, workerId must be a whole number from 0 to 2147483647",
        "resource, orders, write namespace/name"
    })
    void aBadRequestNamesItsField(String field, String value, String problem) {
        assertThatThrownBy(() -> WireFormat.readRequest(with(WireFormat.write(REQUESTS.get(0)), field, value)))
                .hasMessageContaining(problem);
    }

    @ParameterizedTest
    @CsvSource({"workerId, 65536", "floorMs, 1798761600002", "ceilingMs, 9223372036854775807", "requireSync, yes"})
    void aGrantThatMakesNoSenseIsMalformed(String field, String value) {
        assertThatThrownBy(() -> WireFormat.readReply(with(WireFormat.write(WORKER_GRANT), field, value)))
                .isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aMangledRequestIsMalformedOrAnsweredWithoutABug() {
        Random random = new Random(1);
        List<TestCluster> clusters = List.of(TestCluster.with(Specs.workers(4)), TestCluster.with(Specs.poolFrom(1)));
        Holder.Pod pod = clusters.get(0).newHolder().pod();
        int accepted = 0;
        for (int i = 0; i < 20_000; i++) {
            Map<String, Object> message = mangle(WireFormat.write(REQUESTS.get(i % REQUESTS.size())), random);
            Optional<Request> request = tryToRead(() -> WireFormat.readRequest(message));
            if (request.isPresent()) {
                accepted++;
                assertThat(WireFormat.readRequest(WireFormat.write(request.get())))
                        .isEqualTo(request.get());
                if (request.get() instanceof Request.OfHolder held) {
                    clusters.forEach(it ->
                            assertThat(it.operator().granter.handle(pod, held)).isCompleted());
                }
            }
        }
        assertThat(accepted).isBetween(1_000, 19_000);
    }

    @Test
    void aMangledReplyIsMalformedOrYieldsOnlyPositiveIds() {
        Random random = new Random(1);
        int issued = 0;
        for (int i = 0; i < 4_000 * REPLIES.size(); i++) {
            IdAllocator allocator = new TestCluster().newPod().allocator();
            IdAllocator.Exchange exchange = allocator.poll(1).orElseThrow();
            Map<String, String> valid = WireFormat.write(REPLIES.get(i % REPLIES.size()));
            Map<String, Object> message =
                    with(mangle(valid, random), "token", exchange.request().token());
            tryToRead(() -> WireFormat.readReply(message)).ifPresent(reply -> allocator.accept(exchange, reply));
            if (allocator.draw(Integer.MAX_VALUE) instanceof DrawResult.Run run) {
                issued++;
                assertThat(run.first()).as("%s", message).isPositive().isLessThanOrEqualTo(run.last());
            }
        }
        assertThat(issued).isGreaterThan(500);
    }

    private static <T> Optional<T> tryToRead(Supplier<T> reader) {
        try {
            return Optional.of(reader.get());
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }

    private static Map<String, Object> mangle(Map<String, String> valid, Random random) {
        Map<String, Object> message = new HashMap<>(valid);
        List<String> fields = List.copyOf(valid.keySet());
        for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
            String field = fields.get(random.nextInt(fields.size()));
            switch (random.nextInt(6)) {
                case 0 -> message.remove(field);
                case 1 -> message.put(field, null);
                case 2 -> message.put(field, Long.toString(random.nextLong() >>> random.nextInt(64)));
                default -> message.put(field, ODD_VALUES.get(random.nextInt(ODD_VALUES.size())));
            }
        }
        return message;
    }

    private static Map<String, Object> with(Map<String, ?> message, String field, Object value) {
        Map<String, Object> changed = new HashMap<>(message);
        changed.put(field, value);
        return changed;
    }

    /** Release 0.1.0 ignores unknown fields, and refuses an unknown type. */
    @Test
    void onlyAGrantWithShardsHasANewType() {
        WorkerGrant sharded = new WorkerGrant(
                "uid",
                TOKEN,
                WORKER_GRANT.window(),
                Specs.sharded(6),
                ClockSettings.DEFAULT,
                90_000,
                0,
                PublicForm.PLAIN);

        assertThat(WireFormat.write(sharded)).containsEntry("type", "ShardedWorkerGrant");
        assertThat(WireFormat.readReply(WireFormat.write(sharded))).isEqualTo(sharded);
        assertThat(WireFormat.write(WORKER_GRANT))
                .containsEntry("type", "WorkerGrant")
                .doesNotContainKey("shardBits");
    }
}
