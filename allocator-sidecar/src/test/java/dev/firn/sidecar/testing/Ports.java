package dev.firn.sidecar.testing;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.ServerSocket;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Free ports, from below the range in which the kernel picks ports for outgoing connections. */
public final class Ports {
    private static final AtomicInteger NEXT = new AtomicInteger(20_000 + 2 * new Random().nextInt(4_000));

    private Ports() {}

    /** A port that is free for TCP and UDP, as is the one after it. */
    public static int freePair() {
        return IntStream.generate(() -> NEXT.getAndAdd(2))
                .limit(500)
                .filter(port -> isFree(port) && isFree(port + 1))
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
