package dev.firn.sidecar.clock;

import dev.firn.issuer.clock.TrackingReport;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/** Asks the chronyd on this network's loopback for its {@code tracking} report. It can send nothing else. */
public final class ChronyClient {
    private static final int REPLY_TIMEOUT_MS = 500;

    private final InetSocketAddress chronyd;

    public ChronyClient(int port) {
        this.chronyd = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    }

    /** Asks for the report, and blocks for up to half a second. */
    TrackingReport tracking() throws IOException {
        int sequence = ThreadLocalRandom.current().nextInt();
        try (DatagramSocket socket = new DatagramSocket()) {
            // The socket is connected, so that only chronyd can answer and a closed port is noticed at once.
            socket.connect(chronyd);
            socket.setSoTimeout(REPLY_TIMEOUT_MS);
            socket.send(new DatagramPacket(TrackingPacket.request(sequence), TrackingPacket.BYTES));
            DatagramPacket reply = new DatagramPacket(new byte[TrackingPacket.BYTES], TrackingPacket.BYTES);
            socket.receive(reply);
            return TrackingPacket.parseReply(Arrays.copyOf(reply.getData(), reply.getLength()), sequence);
        } catch (IOException failure) {
            throw new IOException(
                    "no report from chronyd on port %d (%s); check that it runs, with that cmdport"
                            .formatted(chronyd.getPort(), failure),
                    failure);
        }
    }
}
