package dev.firn.sidecar.net;

import static java.util.Objects.requireNonNull;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.ServerChannel;
import io.netty.channel.socket.DatagramChannel;
import io.netty.channel.socket.InternetProtocolFamily;
import io.vertx.core.net.SocketAddress;
import io.vertx.core.spi.transport.Transport;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Vert.x's NIO transport, with one thread that both accepts and serves connections. The transport SPI is the public way
 * to Netty's event loop and channels, which the sidecar needs to bound the memory of each connection.
 */
final class SingleLoopTransport implements Transport, io.vertx.core.transport.Transport {
    private final Transport nio = NIO.implementation();
    private @Nullable EventLoopGroup group;
    private Consumer<Channel> onListeningSocket = channel -> {};

    /** The one event loop. It exists once Vert.x has been built. */
    IoEventLoop loop() {
        return (IoEventLoop) requireNonNull(group).next();
    }

    void onNextListeningSocket(Consumer<Channel> setUp) {
        onListeningSocket = setUp;
    }

    @Override
    public EventLoopGroup eventLoopGroup(int type, int threads, ThreadFactory threadFactory, int ioRatio) {
        if (group == null) {
            group = nio.eventLoopGroup(IO_EVENT_LOOP_GROUP, 1, threadFactory, ioRatio);
        }
        return group;
    }

    @Override
    public ChannelFactory<? extends ServerChannel> serverChannelFactory(boolean domainSocket) {
        return () -> {
            ServerChannel channel = nio.serverChannelFactory(domainSocket).newChannel();
            onListeningSocket.accept(channel);
            return channel;
        };
    }

    @Override
    public ChannelFactory<? extends Channel> channelFactory(boolean domainSocket) {
        return nio.channelFactory(domainSocket);
    }

    @Override
    @SuppressWarnings("deprecation") // The SPI names Netty's deprecated type.
    public DatagramChannel datagramChannel(InternetProtocolFamily family) {
        return nio.datagramChannel(family);
    }

    @Override
    public ChannelFactory<? extends DatagramChannel> datagramChannelFactory() {
        return nio.datagramChannelFactory();
    }

    @Override
    public IoHandlerFactory ioHandlerFactory() {
        return nio.ioHandlerFactory();
    }

    @Override
    public boolean supportsDomainSockets() {
        return nio.supportsDomainSockets();
    }

    @Override
    public java.net.SocketAddress convert(SocketAddress address) {
        return nio.convert(address);
    }

    @Override
    public SocketAddress convert(java.net.SocketAddress address) {
        return nio.convert(address);
    }

    @Override
    public String name() {
        return NIO.name();
    }

    @Override
    public boolean available() {
        return NIO.available();
    }

    @Override
    public Throwable unavailabilityCause() {
        return NIO.unavailabilityCause();
    }

    @Override
    public Transport implementation() {
        return this;
    }
}
