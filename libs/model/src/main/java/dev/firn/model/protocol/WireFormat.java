package dev.firn.model.protocol;

import dev.firn.model.Bindings;
import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.encoding.ScrambleKey;
import dev.firn.model.encoding.TextForm;
import dev.firn.model.settings.ClockSettings;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.Period;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/**
 * Version 1 of the grant protocol: each message is one flat JSON object of strings, so no number passes through a
 * double. Sidecars outlive operator upgrades, so fields may be added but never changed, and unknown ones are ignored.
 *
 * <p>Readers throw {@link IllegalArgumentException} for a malformed message.
 */
public final class WireFormat {
    public static final String PATH = "/v1/grants";
    public static final int MAX_MESSAGE_BYTES = 16 * 1024;

    private static final Pattern TOKEN = Pattern.compile("[0-9a-f]{32}");

    private WireFormat() {}

    public static Map<String, String> write(Request request) {
        MessageFields out = new MessageFields();
        if (request instanceof Request.OfHolder held) {
            out.put("resource", held.resource()).put("token", held.token());
            held.workerId().ifPresent(workerId -> out.put("workerId", workerId));
            out.putUnless("", "receipt", held.receipt());
        }
        if (request instanceof Request.Lookup lookup) {
            out.put("type", "Lookup").put("name", lookup.name());
        } else if (request instanceof Request.Grant grant) {
            out.put("type", "Grant")
                    .put("needed", grant.needed())
                    .put("wanted", grant.wanted())
                    .putUnless(0L, "periodKey", grant.periodKey());

        } else if (request instanceof Request.OrderedGrant ordered) {
            out.putAll(write(ordered.grant()));
            out.put("type", "OrderedGrant")
                    .put("wantsRange", ordered.wantsRange())
                    .put("address", ordered.address())
                    .put("expiredRenewalId", ordered.expiredRenewalId());
        } else if (request instanceof Request.OrderedRelease) {
            out.put("type", "OrderedRelease");
        } else if (request instanceof Request.CheckIn) {
            out.put("type", "CheckIn");
        } else if (request instanceof Request.Release release) {
            out.put("type", "Release").put("unusedFromMs", release.unusedFromMs());
        }
        return out.values();
    }

    public static Request readRequest(Map<String, ?> message) {
        MessageFields in = new MessageFields(message);
        if (in.text("type").equals("Lookup")) {
            if (!Bindings.isName(in.text("name"))) {
                throw new IllegalArgumentException("name is not valid: " + Bindings.NAME_REMEDY);
            }
            return new Request.Lookup(in.text("name"));
        }
        ResourceKey resource = ResourceKey.parse(in.text("resource"));
        String token = in.text("token");
        if (!TOKEN.matcher(token).matches()) {
            throw new IllegalArgumentException("token must be 32 hexadecimal digits");
        }
        OptionalInt workerId =
                message.containsKey("workerId") ? OptionalInt.of(in.small("workerId")) : OptionalInt.empty();
        return switch (in.text("type")) {
            case "Grant" -> readGrant(resource, token, workerId, in);
            case "OrderedGrant" ->
                new Request.OrderedGrant(
                        readGrant(resource, token, workerId, in),
                        in.flag("wantsRange"),
                        in.address(),
                        in.text("expiredRenewalId"));
            case "OrderedRelease" -> new Request.OrderedRelease(resource, token);
            case "CheckIn" -> new Request.CheckIn(resource, token, in.notice().receipt());
            case "Release" -> new Request.Release(resource, token, workerId, in.number("unusedFromMs"));
            default ->
                throw new IllegalArgumentException(
                        "type must be Grant, OrderedGrant, CheckIn, Release, OrderedRelease or Lookup");
        };
    }

    public static Map<String, String> write(Reply reply) {
        MessageFields out = new MessageFields();
        if (reply instanceof WorkerGrant grant) {
            writeWorkerGrant(grant, out);
        } else if (reply instanceof RangeGrant grant) {
            out.put("type", "RangeGrant")
                    .put("ledgerUid", grant.ledgerUid())
                    .put("token", grant.token())
                    .put("first", grant.range().first())
                    .put("last", grant.range().last())
                    .put("stride", grant.range().stride())
                    .put("bufferDurationMs", grant.bufferDurationMs())
                    .put("randomGaps", grant.randomGaps());
            writeForm(grant.form(), out);
            out.put(grant.notice());
        } else if (reply instanceof Reply.Ordered ordered) {
            writeOrdered(ordered, out);
        } else if (reply instanceof Reply.Dated dated) {
            writeDated(dated, out);
        } else if (reply instanceof Reply.CheckedIn checkedIn) {
            out.put("type", "CheckedIn").put(checkedIn.notice());
        } else if (reply instanceof Reply.Found found) {
            out.put("type", "Found").put("resource", found.resource()).putUnless(0L, "voidThrough", found.floor());
        } else if (reply instanceof Refusal refusal) {
            out.put("type", "Refusal")
                    .put("reason", refusal.reason())
                    .put("detail", refusal.detail())
                    .put("retryAfterMs", refusal.retryAfterMs());
        } else {
            out.put("type", "Released");
        }
        return out.values();
    }

    public static Reply readReply(Map<String, ?> message) {
        MessageFields in = new MessageFields(message);
        return switch (in.text("type")) {
            case "Ordered" -> readOrdered(in);
            case "Dated" -> readDated(in);
            default -> readReply(in.text("type"), in);
        };
    }

    private static Request.Grant readGrant(ResourceKey resource, String token, OptionalInt workerId, MessageFields in) {
        return new Request.Grant(
                resource,
                token,
                workerId,
                in.number("needed"),
                in.number("wanted"),
                in.has("periodKey") ? in.number("periodKey") : 0,
                in.notice().receipt());
    }

    /** Writes a reply that holds another. The inner one's fields stand beside its own, with their type under another name. */
    private static MessageFields wrap(String type, String token, PublicForm form, Reply outcome, MessageFields out) {
        out.putAll(write(outcome));
        writeForm(form, out);
        return out.put("outcome", out.text("type")).put("type", type).put("token", token);
    }

    private static void writeDated(Reply.Dated dated, MessageFields out) {
        wrap("Dated", dated.token(), dated.form(), dated.outcome(), out)
                .put("periodUnit", dated.period().unit())
                .put("timeZone", dated.period().timeZone())
                .put("periodDigits", dated.period().digits())
                .put("operatorNowMs", dated.operatorNowMs())
                .put("oldestOpenKey", dated.oldestOpenKey())
                .put("periodKey", dated.key());
    }

    private static Reply readDated(MessageFields in) {
        Period period = Period.parse(in.text("periodUnit"), in.text("timeZone"), in.small("periodDigits"));
        if (!period.isKey(in.number("oldestOpenKey"))) {
            throw new IllegalArgumentException("oldestOpenKey must be a period's key");
        }
        return new Reply.Dated(
                in.text("token"),
                period,
                in.number("operatorNowMs"),
                in.number("oldestOpenKey"),
                in.number("periodKey"),
                readForm(in),
                readReply(in.text("outcome"), in));
    }

    private static void writeOrdered(Reply.Ordered ordered, MessageFields out) {
        OrderingLeaseNotice lease = ordered.lease();
        wrap("Ordered", ordered.token(), ordered.form(), ordered.outcome(), out)
                .put("renewalId", lease.renewalId())
                .put("isOwn", lease.isOwn())
                .put("leaseFloor", lease.floor());
        lease.peer().ifPresent(peer -> out.put("address", peer.address()).put("credential", peer.credential()));
    }

    private static Reply readOrdered(MessageFields in) {
        Optional<Peer> peer =
                in.has("address") ? Optional.of(new Peer(in.address(), in.text("credential"))) : Optional.empty();
        return new Reply.Ordered(
                in.text("token"),
                new OrderingLeaseNotice(in.text("renewalId"), in.flag("isOwn"), peer, in.number("leaseFloor")),
                readForm(in),
                readReply(in.text("outcome"), in));
    }

    private static Reply readReply(String type, MessageFields in) {
        return switch (type) {
            case "WorkerGrant" -> readWorkerGrant(in, 0);
            case "ShardedWorkerGrant" -> readWorkerGrant(in, in.small("shardBits"));
            case "RangeGrant" ->
                new RangeGrant(
                        in.text("ledgerUid"),
                        in.text("token"),
                        new Range(in.number("first"), in.number("last"), in.small("stride")),
                        in.number("bufferDurationMs"),
                        in.small("randomGaps"),
                        readForm(in),
                        in.notice());
            case "CheckedIn" -> new Reply.CheckedIn(in.notice());
            case "Found" ->
                new Reply.Found(
                        ResourceKey.parse(in.text("resource")), in.notice().floor());
            case "Refusal" -> new Refusal(in.text("reason"), in.text("detail"), in.number("retryAfterMs"));
            case "Released" -> new Reply.Released();
            default -> throw new IllegalArgumentException("type is not that of a known reply");
        };
    }

    private static void writeWorkerGrant(WorkerGrant grant, MessageFields out) {
        // A holder that knows no shards would ignore a new field, but refuses a new type.
        out.put("type", grant.layout().hasShards() ? "ShardedWorkerGrant" : "WorkerGrant")
                .put("ledgerUid", grant.ledgerUid())
                .put("token", grant.token())
                .put("workerId", grant.window().workerId())
                .put("floorMs", grant.window().floorMs())
                .put("ceilingMs", grant.window().ceilingMs())
                .put("epochMs", grant.layout().epochMs())
                .put("tickMs", grant.layout().tickMs())
                .put("timestampBits", grant.layout().timestampBits())
                .put("workerBits", grant.layout().workerBits())
                .put("sequenceBits", grant.layout().sequenceBits())
                .putUnless(0, "shardBits", grant.layout().shardBits())
                .put("order", grant.layout().order())
                .put("onRollback", grant.clock().onRollback())
                .put("maxWaitMs", grant.clock().maxWaitMs())
                .put("maxLeadMs", grant.clock().maxLeadMs())
                .put("maxSkewMs", grant.clock().maxSkewMs())
                .put("requireSync", grant.clock().requireSync())
                .put("leaseDurationMs", grant.leaseDurationMs())
                .put("operatorNowMs", grant.operatorNowMs());
        writeForm(grant.form(), out);
        out.put(grant.notice());
    }

    private static WorkerGrant readWorkerGrant(MessageFields in, int shardBits) {
        return new WorkerGrant(
                in.text("ledgerUid"),
                in.text("token"),
                new Window(in.small("workerId"), in.number("floorMs"), in.number("ceilingMs")),
                new Layout(
                        in.number("epochMs"),
                        in.number("tickMs"),
                        in.small("timestampBits"),
                        in.small("workerBits"),
                        in.small("sequenceBits"),
                        shardBits,
                        Layout.Order.valueOf(in.text("order"))),
                new ClockSettings(
                        ClockSettings.OnRollback.valueOf(in.text("onRollback")),
                        in.number("maxWaitMs"),
                        in.number("maxLeadMs"),
                        in.number("maxSkewMs"),
                        in.flag("requireSync")),
                in.number("leaseDurationMs"),
                in.number("operatorNowMs"),
                readForm(in),
                in.notice());
    }

    private static void writeForm(PublicForm form, MessageFields out) {
        out.putAll(form.text().fields());
        out.put("scrambled", form.scramble().isPresent());
        form.scramble()
                .ifPresent(key -> out.put("scrambleKey", key.aesHex())
                        .put("scrambleMin", key.min())
                        .put("scrambleMax", key.max()));
    }

    private static PublicForm readForm(MessageFields in) {
        return new PublicForm(
                TextForm.read(in.values()),
                in.flag("scrambled")
                        ? Optional.of(new ScrambleKey(
                                in.text("scrambleKey"), in.number("scrambleMin"), in.number("scrambleMax")))
                        : Optional.empty());
    }
}
