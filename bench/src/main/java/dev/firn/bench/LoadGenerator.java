package dev.firn.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.OptionalLong;
import org.HdrHistogram.Histogram;

/**
 * Puts load on a server over one connection. It sends {@code depth} requests at a time, and then reads their replies.
 */
record LoadGenerator(Path socket, Protocol protocol, String name, OptionalLong shard, int depth) {
    LoadGenerator(Path socket, Protocol protocol, String name, int depth) {
        this(socket, protocol, name, OptionalLong.empty(), depth);
    }

    record Result(long firstId, long lastId, double thousandsPerS, long errors, Histogram latenciesNs) {
        double percentileUs(double percentile) {
            return latenciesNs.getValueAtPercentile(percentile) / 1e3;
        }
    }

    /** Sends the next requests as soon as the replies have come. */
    Result unpaced(Duration span) throws IOException {
        return paced(span, Duration.ZERO);
    }

    /**
     * Sends on a schedule. Latency counts from when a request was due, so a stall also counts for the requests that it
     * delayed.
     */
    Result paced(Duration span, Duration interval) throws IOException {
        Histogram latenciesNs = new Histogram(Duration.ofMinutes(2).toNanos(), 3);
        try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            Session session = new Session(channel);
            session.exchange(); // The first exchange is not measured, since it includes accepting the connection.
            long firstId = session.lastId;
            long intervalNs = interval.toNanos();
            long startNs = System.nanoTime();
            long endNs = startNs + span.toNanos();
            long nowNs = startNs;
            for (long dueNs = startNs; dueNs - endNs < 0; dueNs = intervalNs == 0 ? nowNs : dueNs + intervalNs) {
                for (; nowNs - dueNs < 0; nowNs = System.nanoTime()) {
                    Thread.onSpinWait();
                }
                session.exchange();
                nowNs = System.nanoTime();
                latenciesNs.recordValue(nowNs - dueNs);
            }
            double thousandsPerS = latenciesNs.getTotalCount() * depth * 1e6 / (nowNs - startNs);
            return new Result(firstId, session.lastId, thousandsPerS, session.errors, latenciesNs);
        }
    }

    private final class Session {
        private final SocketChannel channel;
        private final ByteBuffer requests;
        private final ByteBuffer replies = ByteBuffer.allocate(16_384);
        private long lastId;
        private long errors;

        Session(SocketChannel channel) {
            byte[] bytes = protocol.request(name, shard).repeat(depth).getBytes(ISO_8859_1);
            this.channel = channel;
            this.requests = ByteBuffer.allocateDirect(bytes.length).put(bytes);
        }

        void exchange() throws IOException {
            channel.write(requests.rewind());
            replies.clear();
            String received = "";
            int start = 0;
            for (int answered = 0; answered < depth; ) {
                int end = protocol.replyEnd(received, start);
                if (end == Protocol.INCOMPLETE) {
                    received = readMore();
                } else {
                    note(protocol.id(received, start, end));
                    start = end;
                    answered++;
                }
            }
        }

        private String readMore() throws IOException {
            if (channel.read(replies) <= 0) {
                throw new EOFException(socket + " closed the connection, or sent too much");
            }
            return new String(replies.array(), 0, replies.position(), ISO_8859_1);
        }

        private void note(long id) {
            if (id == Protocol.REFUSED) {
                errors++;
            } else {
                lastId = DrawLoops.above(lastId, id);
            }
        }
    }
}
