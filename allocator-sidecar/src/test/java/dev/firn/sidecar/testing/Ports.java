package dev.firn.sidecar.testing;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.ServerSocket;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Free ports, from below the range in which the kernel picks ports for outgoing connections. */
public final class Ports {
    private static final AtomicInteger NEXT = new AtomicInteger(20_000 + 3 * new Random().nextInt(3_000));

    private Ports() {}

    /** A port that is free for TCP and UDP, as are the two after it. */
    public static int free() {
        return IntStream.generate(() -> NEXT.getAndAdd(3))
                .limit(500)
                .filter(port -> isFree(port) && isFree(port + 1) && isFree(port + 2))
                .findFirst()
                .orElseThrow();
    }

    private static boolean isFree(int port) {
        try {
            new ServerSocket(port).close();
            new DatagramSocket(port).close();
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
