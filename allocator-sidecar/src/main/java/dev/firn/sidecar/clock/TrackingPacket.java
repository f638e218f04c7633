package dev.firn.sidecar.clock;

import dev.firn.issuer.clock.TrackingReport;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/** The {@code tracking} exchange in version 6 of chronyd's command protocol, which is big-endian. */
final class TrackingPacket {
    /** The size of request and reply alike, since chronyd never answers with more than it was sent. */
    static final int BYTES = 104;

    private static final int HEADER_BYTES = 28;
    private static final byte VERSION = 6;
    private static final byte TYPE_REQUEST = 1;
    private static final byte TYPE_REPLY = 2;
    private static final short COMMAND_TRACKING = 33;
    private static final short FORMAT_TRACKING = 5;
    private static final int NO_HIGH_SECONDS = 0x7FFFFFFF;

    private static final int VERSION_AT = 0;
    private static final int TYPE_AT = 1;
    private static final int COMMAND_AT = 4;
    private static final int REQUEST_SEQUENCE_AT = 8;
    private static final int FORMAT_AT = 6;
    private static final int STATUS_AT = 8;
    private static final int REPLY_SEQUENCE_AT = 16;
    private static final int REFERENCE_ID_AT = 28;
    private static final int STRATUM_AT = 52;
    private static final int LEAP_STATUS_AT = 54;
    private static final int REFERENCE_TIME_AT = 56;
    private static final int CORRECTION_AT = 68;
    private static final int ROOT_DELAY_AT = 92;
    private static final int ROOT_DISPERSION_AT = 96;
    private static final int UPDATE_INTERVAL_AT = 100;

    private TrackingPacket() {}

    static byte[] request(int sequence) {
        return ByteBuffer.allocate(BYTES)
                .put(VERSION_AT, VERSION)
                .put(TYPE_AT, TYPE_REQUEST)
                .putShort(COMMAND_AT, COMMAND_TRACKING)
                .putInt(REQUEST_SEQUENCE_AT, sequence)
                .array();
    }

    static TrackingReport parseReply(byte[] bytes, int sequence) throws ProtocolException {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        require(
                bytes.length >= HEADER_BYTES && in.get(VERSION_AT) == VERSION && in.get(TYPE_AT) == TYPE_REPLY,
                "is not in version 6 of its protocol");
        require(
                in.getShort(COMMAND_AT) == COMMAND_TRACKING && in.getInt(REPLY_SEQUENCE_AT) == sequence,
                "answers another request");
        require(in.getShort(STATUS_AT) == 0, "is a refusal with status " + in.getShort(STATUS_AT));
        require(bytes.length >= BYTES && in.getShort(FORMAT_AT) == FORMAT_TRACKING, "is not a tracking report");
        return new TrackingReport(
                Integer.toUnsignedLong(in.getInt(REFERENCE_ID_AT)),
                Short.toUnsignedInt(in.getShort(STRATUM_AT)),
                Short.toUnsignedInt(in.getShort(LEAP_STATUS_AT)),
                timeMs(in, REFERENCE_TIME_AT),
                spanMs(in, CORRECTION_AT),
                spanMs(in, ROOT_DELAY_AT),
                spanMs(in, ROOT_DISPERSION_AT),
                spanMs(in, UPDATE_INTERVAL_AT));
    }

    /** Reads a time that is stored as high seconds, low seconds and nanoseconds. */
    private static long timeMs(ByteBuffer in, int at) throws ProtocolException {
        long high = in.getInt(at) == NO_HIGH_SECONDS ? 0 : in.getInt(at);
        int nanos = in.getInt(at + 8);
        require(high >= 0 && high < 64 && nanos >= 0 && nanos < 1_000_000_000, "has an impossible reference time");
        return ((high << 32) | Integer.toUnsignedLong(in.getInt(at + 4))) * 1_000 + nanos / 1_000_000;
    }

    /** Reads seconds that are stored as a signed 7-bit exponent and then a signed 25-bit fraction. */
    private static double spanMs(ByteBuffer in, int at) {
        int bits = in.getInt(at);
        return Math.scalb((double) ((bits << 7) >> 7), (bits >> 25) - 25) * 1e3;
    }

    private static void require(boolean valid, String fault) throws ProtocolException {
        if (!valid) {
            throw new ProtocolException("its reply " + fault);
        }
    }
}
