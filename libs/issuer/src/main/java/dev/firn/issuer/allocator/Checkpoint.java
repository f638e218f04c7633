package dev.firn.issuer.allocator;

import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.Format;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.encoding.ScrambleKey;
import dev.firn.model.encoding.TextForm;
import dev.firn.model.protocol.Range;
import dev.firn.model.protocol.Window;
import dev.firn.model.protocol.WorkerGrant;
import dev.firn.model.settings.ClockSettings;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.Period;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32C;

/**
 * What a restarted sidecar resumes from, and its stored form. Format 2 is big-endian: magic, version, the fields, then
 * a CRC-32C of them all. Format 1 lacks the last two fields. Bytes after the CRC are ignored, so a file can be
 * overwritten in place.
 *
 * @param closed whether the token has been released, or was about to be. Such a token is never used again
 * @param ledgerUid the UID of the ledger behind the latest grant, or empty text
 * @param receipt the latest receipt from the operator, or empty text
 */
record Checkpoint(
        ResourceKey resource,
        String bootId,
        String token,
        boolean closed,
        Optional<IdIssuer.Progress> progress,
        String ledgerUid,
        String receipt) {
    private static final int MAGIC = 0x4649524E; // "FIRN"
    private static final int VERSION = 2;
    private static final int NOTHING = 0;
    private static final int SNOWFLAKES = 1;
    private static final int RANGES = 2;
    private static final int DATED = 3;

    /** As {@link #SNOWFLAKES}, after a byte for the shardBits. A release that knows no shards cannot read it. */
    private static final int SHARDED_SNOWFLAKES = 4;

    byte[] encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(512);
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeInt(MAGIC);
            out.writeInt(VERSION);
            out.writeUTF(resource.toString());
            out.writeUTF(bootId);
            out.writeUTF(token);
            out.writeBoolean(closed);
            IdIssuer.Progress saved = progress.orElse(null);
            if (saved instanceof SnowflakeIssuer.Saved snowflakes) {
                writeKind(snowflakes.grant().layout(), out);
                write(snowflakes, out);
            } else if (saved instanceof RangeIssuer.Saved ranges) {
                out.writeByte(RANGES);
                write(ranges, out);
            } else if (saved instanceof DatedIssuer.Saved dated) {
                out.writeByte(DATED);
                write(dated, out);
            } else {
                out.writeByte(NOTHING);
            }
            out.writeUTF(ledgerUid);
            out.writeUTF(receipt);
            out.writeInt(crc(bytes.toByteArray(), bytes.size()));
        } catch (IOException impossibleInMemory) {
            throw new UncheckedIOException(impossibleInMemory);
        }
        return bytes.toByteArray();
    }

    /** Reads a checkpoint, or returns empty if the bytes are damaged or of a later version. */
    static Optional<Checkpoint> decode(byte[] bytes) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            int version = in.readInt() == MAGIC ? in.readInt() : 0;
            if (version < 1 || version > VERSION) {
                return Optional.empty();
            }
            Checkpoint checkpoint = new Checkpoint(
                    ResourceKey.parse(in.readUTF()),
                    in.readUTF(),
                    in.readUTF(),
                    in.readBoolean(),
                    readProgress(in),
                    version == 1 ? "" : in.readUTF(),
                    version == 1 ? "" : in.readUTF());
            int expected = crc(bytes, bytes.length - in.available());
            return in.readInt() == expected ? Optional.of(checkpoint) : Optional.empty();
        } catch (IOException | IllegalArgumentException damaged) {
            return Optional.empty();
        }
    }

    private static Optional<IdIssuer.Progress> readProgress(DataInput in) throws IOException {
        return switch (in.readByte()) {
            case NOTHING -> Optional.empty();
            case SNOWFLAKES -> Optional.of(readSnowflakes(in, 0));
            case SHARDED_SNOWFLAKES -> Optional.of(readSnowflakes(in, in.readByte()));
            case RANGES -> Optional.of(readRanges(in));
            case DATED -> Optional.of(readDated(in));
            default -> throw new IOException("unknown kind");
        };
    }

    private static void writeKind(Layout layout, DataOutput out) throws IOException {
        if (layout.hasShards()) {
            out.writeByte(SHARDED_SNOWFLAKES);
            out.writeByte(layout.shardBits());
        } else {
            out.writeByte(SNOWFLAKES);
        }
    }

    private static void write(SnowflakeIssuer.Saved saved, DataOutput out) throws IOException {
        WorkerGrant grant = saved.grant();
        out.writeUTF(grant.ledgerUid());
        out.writeUTF(grant.token());
        write(grant.window(), out);
        out.writeLong(grant.layout().epochMs());
        out.writeLong(grant.layout().tickMs());
        out.writeByte(grant.layout().timestampBits());
        out.writeByte(grant.layout().workerBits());
        out.writeByte(grant.layout().sequenceBits());
        out.writeUTF(grant.layout().order().name());
        out.writeUTF(grant.clock().onRollback().name());
        out.writeLong(grant.clock().maxWaitMs());
        out.writeLong(grant.clock().maxLeadMs());
        out.writeLong(grant.clock().maxSkewMs());
        out.writeBoolean(grant.clock().requireSync());
        out.writeLong(grant.leaseDurationMs());
        out.writeLong(grant.operatorNowMs());
        write(grant.form(), out);
        out.writeBoolean(saved.earlier().isPresent());
        if (saved.earlier().isPresent()) {
            write(saved.earlier().get(), out);
        }
        out.writeLong(saved.lastTick());
        write(saved.clock(), out);
    }

    private static SnowflakeIssuer.Saved readSnowflakes(DataInput in, int shardBits) throws IOException {
        WorkerGrant grant = new WorkerGrant(
                in.readUTF(),
                in.readUTF(),
                readWindow(in),
                new Layout(
                        in.readLong(),
                        in.readLong(),
                        in.readByte(),
                        in.readByte(),
                        in.readByte(),
                        shardBits,
                        Layout.Order.valueOf(in.readUTF())),
                new ClockSettings(
                        ClockSettings.OnRollback.valueOf(in.readUTF()),
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        in.readBoolean()),
                in.readLong(),
                in.readLong(),
                readForm(in));
        return new SnowflakeIssuer.Saved(
                grant, in.readBoolean() ? Optional.of(readWindow(in)) : Optional.empty(), in.readLong(), readClock(in));
    }

    private static void write(Window window, DataOutput out) throws IOException {
        out.writeInt(window.workerId());
        out.writeLong(window.floorMs());
        out.writeLong(window.ceilingMs());
    }

    private static Window readWindow(DataInput in) throws IOException {
        return new Window(in.readInt(), in.readLong(), in.readLong());
    }

    private static void write(RangeIssuer.Saved saved, DataOutput out) throws IOException {
        out.writeLong(saved.usedThrough());
        out.writeLong(saved.bufferDurationMs());
        out.writeShort(saved.randomGaps());
        write(saved.form(), out);
        write(saved.ranges(), out);
    }

    private static void write(DatedIssuer.Saved saved, DataOutput out) throws IOException {
        out.writeUTF(saved.period().unit().name());
        out.writeUTF(saved.period().timeZone().getId());
        out.writeByte(saved.period().digits());
        out.writeLong(saved.key());
        write(saved.ranges(), out);
        write(saved.ahead(), out);
        write(saved.clock(), out);
    }

    private static DatedIssuer.Saved readDated(DataInput in) throws IOException {
        return new DatedIssuer.Saved(
                Period.parse(in.readUTF(), in.readUTF(), in.readByte()),
                in.readLong(),
                readRanges(in),
                readRangeList(in),
                readClock(in));
    }

    private static void write(GuardedClock.State clock, DataOutput out) throws IOException {
        out.writeLong(clock.operatorLowMs());
        out.writeLong(clock.operatorHighMs());
        out.writeLong(clock.goodOffsetMs());
        out.writeLong(clock.highestWallMs());
    }

    private static GuardedClock.State readClock(DataInput in) throws IOException {
        return new GuardedClock.State(in.readLong(), in.readLong(), in.readLong(), in.readLong());
    }

    private static void write(List<Range> ranges, DataOutput out) throws IOException {
        out.writeByte(ranges.size());
        for (Range range : ranges) {
            out.writeLong(range.first());
            out.writeLong(range.last());
            out.writeShort(range.stride());
        }
    }

    private static RangeIssuer.Saved readRanges(DataInput in) throws IOException {
        long usedThrough = in.readLong();
        long bufferDurationMs = in.readLong();
        int randomGaps = in.readUnsignedShort();
        PublicForm form = readForm(in);
        return new RangeIssuer.Saved(usedThrough, readRangeList(in), bufferDurationMs, randomGaps, form);
    }

    private static List<Range> readRangeList(DataInput in) throws IOException {
        List<Range> ranges = new ArrayList<>();
        for (int left = in.readUnsignedByte(); left > 0; left--) {
            ranges.add(new Range(in.readLong(), in.readLong(), in.readUnsignedShort()));
        }
        return ranges;
    }

    private static void write(PublicForm form, DataOutput out) throws IOException {
        write(form.text(), out);
        out.writeBoolean(form.scramble().isPresent());
        if (form.scramble().isPresent()) {
            ScrambleKey key = form.scramble().get();
            out.writeUTF(key.aesHex());
            out.writeLong(key.min());
            out.writeLong(key.max());
        }
    }

    private static PublicForm readForm(DataInput in) throws IOException {
        return new PublicForm(
                readTextForm(in),
                in.readBoolean()
                        ? Optional.of(new ScrambleKey(in.readUTF(), in.readLong(), in.readLong()))
                        : Optional.empty());
    }

    /** A format and a prefix are written without their names. Any other form has an empty format, and then its named fields. */
    private static void write(TextForm form, DataOutput out) throws IOException {
        Map<String, String> fields = form.fields();
        boolean named = !form.isOnlyPrefixed();
        if (named) {
            out.writeUTF("");
            out.writeByte(fields.size());
        }
        for (Map.Entry<String, String> field : fields.entrySet()) {
            if (named) {
                out.writeUTF(field.getKey());
            }
            out.writeUTF(field.getValue());
        }
    }

    private static TextForm readTextForm(DataInput in) throws IOException {
        String format = in.readUTF();
        if (!format.isEmpty()) {
            return TextForm.prefixed(Format.valueOf(format), in.readUTF());
        }
        Map<String, String> fields = new HashMap<>();
        for (int left = in.readUnsignedByte(); left > 0; left--) {
            fields.put(in.readUTF(), in.readUTF());
        }
        return TextForm.read(fields);
    }

    private static int crc(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }
}
