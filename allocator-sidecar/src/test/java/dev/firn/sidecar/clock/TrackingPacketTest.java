package dev.firn.sidecar.clock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.issuer.clock.TrackingReport;
import io.vertx.core.json.JsonObject;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrackingPacketTest {
    private static final int SEQUENCE = 0x01020304;

    @Test
    void asksForTrackingAndPadsToTheReplysLength() {
        assertThat(HexFormat.of().formatHex(TrackingPacket.request(SEQUENCE)))
                .isEqualTo("060100000021000001020304" + "00".repeat(92));
    }

    @Test
    void readsEveryFieldThatHealthNeeds() throws ProtocolException {
        assertThat(TrackingPacket.parseReply(reply().array(), SEQUENCE))
                .isEqualTo(new TrackingReport(0xC0000201L, 3, 1, 4_000_000_000_250L, -1_000, 250, 1_000, 64_000));
    }

    @ParameterizedTest
    @CsvSource({
        "0,version 6",
        "1,version 6",
        "5,another request",
        "19,another request",
        "9,status 64",
        "7,not a tracking report",
        "56,reference time",
        "64,reference time"
    })
    void refusesAReplyWithAWrongByte(int at, String fault) {
        byte[] bytes = reply().array();
        bytes[at] ^= 0x40;

        assertThatThrownBy(() -> TrackingPacket.parseReply(bytes, SEQUENCE))
                .isInstanceOf(ProtocolException.class)
                .hasMessageContaining(fault);
    }

    @Test
    void turnsAnyBytesIntoASoundReportOrAProtocolError() {
        Random random = new Random(20_260_101);
        int reports = 0;
        int errors = 0;
        for (int round = 0; round < 100_000; round++) {
            byte[] bytes =
                    Arrays.copyOf(reply().array(), random.nextInt(4) == 0 ? random.nextInt(140) : TrackingPacket.BYTES);
            for (int damage = random.nextInt(24); damage > 0 && bytes.length > 0; damage--) {
                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            }
            try {
                TrackingReport tracking = TrackingPacket.parseReply(bytes, SEQUENCE);
                assertThat(bytes.length).isGreaterThanOrEqualTo(TrackingPacket.BYTES);
                assertThat(TrackingReport.parse(
                                RelayHealthSource.asText(new JsonObject(new JsonObject(tracking.fields()).encode()))))
                        .isEqualTo(tracking);
                assertThat(tracking.health(0).errorBoundMs().orElse(0))
                        .isFinite()
                        .isNotNegative();
                reports++;
            } catch (ProtocolException refused) {
                errors++;
            }
        }
        assertThat(List.of(reports, errors)).allMatch(count -> count > 10_000);
    }

    private static ByteBuffer reply() {
        return ByteBuffer.allocate(104)
                .put(0, new byte[] {6, 2, 0, 0, 0, 33, 0, 5})
                .putInt(16, SEQUENCE)
                .putInt(28, 0xC0000201)
                .putShort(52, (short) 3)
                .putShort(54, (short) 1)
                .putInt(56, 0x7FFFFFFF)
                .putInt(60, (int) 4_000_000_000L)
                .putInt(64, 250_000_000)
                .putInt(68, 0x05800000)
                .putInt(92, 0x00800000)
                .putInt(96, 0x04800000)
                .putInt(100, 0x10800000);
    }
}
