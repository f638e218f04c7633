package dev.firn.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/**
 * A server that does no work: it answers each read with the next number. Its rate is the most that the kernel and the load
 * generator allow on this machine.
 */
public final class NoWorkServerMain {
    private NoWorkServerMain() {}

    public static void main(String[] args) throws IOException {
        try (Selector selector = Selector.open();
                ServerSocketChannel listener = ServerSocketChannel.open()) {
            listener.bind(
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(args[0])),
                    TcpLoadGenerator.CONNECTIONS);
            listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
            System.out.println("Serving");
            ByteBuffer buffer = ByteBuffer.allocateDirect(256);
            for (long number = 1; listener.isOpen(); selector.selectedKeys().clear()) {
                selector.select();
                for (SelectionKey key : selector.selectedKeys()) {
                    if (!(key.channel() instanceof SocketChannel client)) {
                        listener.accept()
                                .setOption(StandardSocketOptions.TCP_NODELAY, true)
                                .configureBlocking(false)
                                .register(selector, SelectionKey.OP_READ);
                    } else if (client.read(buffer.clear()) < 0) {
                        client.close();
                    } else {
                        client.write(buffer.clear()
                                .put((":" + number++ + "\r\n").getBytes(ISO_8859_1))
                                .flip());
                    }
                }
            }
        }
    }
}
