package dev.firn.sidecar.net;

import io.vertx.core.Future;
import io.vertx.core.net.SocketAddress;

/** One protocol, served at one address. It is started and stopped on the event loop. */
@FunctionalInterface
public interface Server {
    @FunctionalInterface
    interface Starter {
        Future<Server> start(EventLoop loop, SocketAddress address);
    }

    Future<?> stop();
}
