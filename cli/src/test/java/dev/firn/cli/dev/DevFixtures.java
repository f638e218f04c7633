package dev.firn.cli.dev;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Random;

/** What the tests that run {@code firn dev}'s sidecar share. */
final class DevFixtures {
    private DevFixtures() {}

    /** One connection to the Redis socket, which fails if the sidecar drops it. */
    static final class RedisCaller implements AutoCloseable {
        private final SocketChannel channel;
        private final BufferedReader replies;

        RedisCaller(Path socket) throws IOException {
            this.channel = SocketChannel.open(UnixDomainSocketAddress.of(socket));
            this.replies = new BufferedReader(Channels.newReader(channel, UTF_8));
        }

        String incr(String name) throws IOException {
            channel.write(UTF_8.encode("*2\r\n$4\r\nINCR\r\n$" + name.length() + "\r\n" + name + "\r\n"));
            return replies.readLine();
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }

    static String pool(String name, String spec) {
        return "---\n{apiVersion: firn.dev/v1alpha1, kind: SegmentPool, metadata: {name: %s}, spec: %s}\n"
                .formatted(name, spec);
    }

    static int freePorts() {
        return await().ignoreExceptions().until(DevFixtures::tryPorts, found -> true);
    }

    /** The first of three in a row, below the range from which outgoing connections take theirs. */
    private static int tryPorts() throws IOException {
        int first = 20_000 + new Random().nextInt(10_000);
        for (int candidate = first; candidate < first + 3; candidate++) {
            new ServerSocket(candidate, 1, InetAddress.getLoopbackAddress()).close();
        }
        return first;
    }
}
