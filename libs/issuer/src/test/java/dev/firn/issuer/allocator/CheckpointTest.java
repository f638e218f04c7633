package dev.firn.issuer.allocator;

import static dev.firn.model.testing.Specs.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.encoding.Format;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.encoding.ScrambleKey;
import dev.firn.model.encoding.Template;
import dev.firn.model.encoding.TextForm;
import dev.firn.model.protocol.Range;
import dev.firn.model.protocol.Window;
import dev.firn.model.protocol.WorkerGrant;
import dev.firn.model.settings.ClockSettings;
import dev.firn.model.settings.Layout;
import dev.firn.model.testing.Catches;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;

class CheckpointTest {
    private static final Checkpoint EMPTY = new Checkpoint(ORDERS, "b", "t", true, Optional.empty(), "", "");
    private static final Checkpoint RANGES = holding(new RangeIssuer.Saved(
            1,
            List.of(new Range(2, 5, 3)),
            4,
            6,
            new PublicForm(Format.Base32, "p", Optional.of(new ScrambleKey("0".repeat(64), 7, 8)))));
    private static final Checkpoint SNOWFLAKES = holding(new SnowflakeIssuer.Saved(
            new WorkerGrant(
                    "u",
                    "t",
                    new Window(1, 2, 3),
                    new Layout(4, 5, 41, 10, 12, Layout.Order.WorkerSequence),
                    new ClockSettings(ClockSettings.OnRollback.Wait, 6, 7, 256, true),
                    8,
                    9,
                    PublicForm.PLAIN),
            Optional.of(new Window(10, 11, 12)),
            13,
            new GuardedClock.State(14, 15, -1, 16)));
    private static final List<Checkpoint> ALL = List.of(EMPTY, RANGES, SNOWFLAKES);

    /** Magic, version, resource, boot ID, token. */
    private static final String HEADER = "4649524e %08x 000b73686f702f6f7264657273 000162 000174";

    @Test
    void aTemplateSurvivesARestart() {
        TextForm text = new TextForm(Format.Base32, new Template("a{number}b"), 5, true);
        Checkpoint checkpoint = holding(RangeIssuer.unused(new PublicForm(text, Optional.empty())));

        assertThat(Checkpoint.decode(checkpoint.encode())).contains(checkpoint);
    }

    /** A sidecar may be upgraded in place, and must then read what the old one wrote. */
    @Test
    void bothFormatsArePinned() {
        assertFormat(EMPTY, "01 00");
        assertFormat(
                RANGES,
                "00 02 0000000000000001 0000000000000004 0006 0006426173653332 000170 01 0040" + "30".repeat(64)
                        + " 0000000000000007 0000000000000008 01 0000000000000002 0000000000000005 0003");
        assertFormat(SNOWFLAKES, """
                00 01 000175 000174 00000001 0000000000000002 0000000000000003
                0000000000000004 0000000000000005 29 0a 0c 000e576f726b657253657175656e6365
                000457616974 0000000000000006 0000000000000007 0000000000000100 01
                0000000000000008 0000000000000009 0007446563696d616c 0000 00
                01 0000000a 000000000000000b 000000000000000c
                000000000000000d
                000000000000000e 000000000000000f ffffffffffffffff 0000000000000010
                """);
    }

    @Test
    void whatAnEarlierLongerCheckpointLeftBehindIsIgnored() {
        byte[] checkpointStore = Arrays.copyOf(SNOWFLAKES.encode(), 512);
        System.arraycopy(RANGES.encode(), 0, checkpointStore, 0, RANGES.encode().length);
        assertThat(Checkpoint.decode(checkpointStore)).contains(RANGES);
    }

    @Test
    void everyTruncationAndEveryFlippedBitIsNoticed() {
        for (Checkpoint checkpoint : ALL) {
            byte[] bytes = checkpoint.encode();
            for (int bit = 0; bit < 8 * bytes.length; bit++) {
                byte[] flipped = bytes.clone();
                flipped[bit / 8] ^= (byte) (1 << bit % 8);
                assertThat(Checkpoint.decode(flipped)).isEmpty();
                assertThat(Checkpoint.decode(Arrays.copyOf(bytes, bit / 8))).isEmpty();
            }
        }
    }

    @Test
    @Catches(value = "reads-other-checkpoint-version", failure = "Expecting an empty Optional")
    void anotherVersionIsNotRead() {
        byte[] bytes = RANGES.encode();
        bytes[7] = 3;
        assertThat(Checkpoint.decode(sealed(Arrays.copyOf(bytes, bytes.length - Integer.BYTES))))
                .isEmpty();
    }

    @Test
    void mangledBytesWithAGoodChecksumAreRefusedOrReadConsistently() {
        Random random = new Random(1);
        int read = 0;
        for (int i = 0; i < 50_000; i++) {
            byte[] bytes = ALL.get(i % ALL.size()).encode();
            byte[] body = Arrays.copyOf(bytes, bytes.length - Integer.BYTES);
            for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
                body[random.nextInt(body.length)] = (byte) random.nextInt(256);
            }
            Optional<Checkpoint> decoded = Checkpoint.decode(sealed(body));
            if (decoded.isPresent()) {
                read++;
                assertThat(Checkpoint.decode(decoded.get().encode())).isEqualTo(decoded);
            }
        }
        assertThat(read).isBetween(1_000, 49_000);
    }

    private static void assertFormat(Checkpoint checkpoint, String fieldsHex) {
        assertThat(Checkpoint.decode(sealed(HEADER.formatted(1) + fieldsHex))).contains(checkpoint);

        Checkpoint noteOperatorTime =
                new Checkpoint(ORDERS, "b", "t", checkpoint.closed(), checkpoint.progress(), "u", "r");
        byte[] format2 = sealed(HEADER.formatted(2) + fieldsHex + "000175 000172");
        assertThat(noteOperatorTime.encode()).isEqualTo(format2);
        assertThat(Checkpoint.decode(format2)).contains(noteOperatorTime);
    }

    private static byte[] sealed(String hex) {
        return sealed(HexFormat.of().parseHex(hex.replaceAll("\\s", "")));
    }

    private static byte[] sealed(byte[] body) {
        CRC32C crc = new CRC32C();
        crc.update(body);
        return ByteBuffer.allocate(body.length + Integer.BYTES)
                .put(body)
                .putInt((int) crc.getValue())
                .array();
    }

    private static Checkpoint holding(IdIssuer.Progress progress) {
        return new Checkpoint(ORDERS, "b", "t", false, Optional.of(progress), "", "");
    }
}
