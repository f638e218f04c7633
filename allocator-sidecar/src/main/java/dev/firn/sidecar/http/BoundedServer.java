package dev.firn.sidecar.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.RefusedException;
import dev.firn.sidecar.net.ConnectionGuard;
import dev.firn.sidecar.net.ConnectionLimit;
import dev.firn.sidecar.net.EventLoop;
import dev.firn.sidecar.net.Server;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.SocketAddress;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;

/** An HTTP/1 server that limits what a client can make it hold. The API behind it refuses by throwing {@link RefusedException}. */
public final class BoundedServer {
    private static final int MAX_REQUEST_LINE_BYTES = 2_048;
    private static final int MAX_HEADER_BYTES = 8_192;

    /** The largest body. Only Tinyid's forms are read, but some clients cannot POST without a body. */
    private static final int MAX_BODY_BYTES = 8_192;

    /** How long replies that are being written get to finish. */
    private static final long SHUTDOWN_GRACE_MS = 1_000;

    private final Handler<HttpServerRequest> api;

    private BoundedServer(Handler<HttpServerRequest> api) {
        this.api = api;
    }

    public static Server.Starter starter(ConnectionLimit limit, Handler<HttpServerRequest> api) {
        return starter(limit, onSharedHeap(limit), api);
    }

    /** {@code handlers} gives what each connection gets between its guard and the HTTP parser. */
    static Server.Starter starter(
            ConnectionLimit limit, Function<Channel, List<ChannelHandler>> handlers, Handler<HttpServerRequest> api) {
        return (loop, address) -> listen(loop, address, limit, ConnectionLimit.MAX_UNREAD_MS, handlers, api)
                .map(server -> () -> server.shutdown(SHUTDOWN_GRACE_MS, TimeUnit.MILLISECONDS));
    }

    /** Starts a server that cuts off a client which leaves a reply unread for {@code maxUnreadMs}. */
    public static Future<HttpServer> listen(
            EventLoop loop,
            SocketAddress address,
            ConnectionLimit limit,
            long maxUnreadMs,
            Handler<HttpServerRequest> api) {
        return listen(loop, address, limit, maxUnreadMs, onSharedHeap(limit), api);
    }

    private static Function<Channel, List<ChannelHandler>> onSharedHeap(ConnectionLimit limit) {
        return channel -> List.of(new RequestHeapEstimator(limit, limit::heap));
    }

    private static Future<HttpServer> listen(
            EventLoop loop,
            SocketAddress address,
            ConnectionLimit limit,
            long maxUnreadMs,
            Function<Channel, List<ChannelHandler>> handlers,
            Handler<HttpServerRequest> api) {
        HttpServerOptions options = new HttpServerOptions()
                .setHttp2ClearTextEnabled(false)
                .setPerMessageWebSocketCompressionSupported(false)
                .setPerFrameWebSocketCompressionSupported(false)
                .setHandle100ContinueAutomatically(true)
                .setMaxInitialLineLength(MAX_REQUEST_LINE_BYTES)
                .setMaxHeaderSize(MAX_HEADER_BYTES)
                .setAcceptBacklog(ConnectionLimit.ACCEPT_BACKLOG)
                .setIdleTimeout(limit.httpIdleTimeoutS());
        loop.onNextListeningSocket(listener -> {
            listener.config().setOption(ChannelOption.SO_RCVBUF, limit.receiveBufferBytes());
            onEachAccepted(
                    listener,
                    channel -> channel.pipeline()
                            .addFirst(handlers.apply(channel).toArray(ChannelHandler[]::new))
                            .addFirst(new ConnectionGuard(limit, maxUnreadMs)));
        });
        return loop.vertx()
                .createHttpServer(options)
                .connectionHandler(connection -> connection.exceptionHandler(broken -> connection.close()))
                .invalidRequestHandler(BoundedServer::refuseMalformed)
                .requestHandler(new BoundedServer(api)::skipBody)
                .listen(address);
    }

    private static void onEachAccepted(Channel listener, Consumer<Channel> setUp) {
        listener.pipeline().addFirst(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object accepted) {
                setUp.accept((Channel) accepted);
                context.fireChannelRead(accepted);
            }
        });
    }

    private void skipBody(HttpServerRequest request) {
        if (!request.headers().contains(HttpHeaders.CONTENT_LENGTH)
                && !request.headers().contains(HttpHeaders.TRANSFER_ENCODING)) {
            answer(request, "");
            return;
        }
        StringBuilder form = new StringBuilder();
        request.handler(part -> {
            if (request.bytesRead() <= MAX_BODY_BYTES) {
                form.append(Requests.hasForm(request) ? part.toString(ISO_8859_1) : "");
            } else if (!request.response().ended()) {
                hangUp(request, "The request's body is over %d bytes. Send none.".formatted(MAX_BODY_BYTES));
            }
        });
        request.endHandler(end -> {
            if (!request.response().ended()) {
                answer(request, form.toString());
            }
        });
    }

    private void answer(HttpServerRequest request, String form) {
        try {
            if (!form.isEmpty()) {
                Requests.addForm(request, form);
            }
            if (request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.POST)) {
                api.handle(request);

            } else {
                request.response().putHeader(HttpHeaders.ALLOW, "GET, POST");
                Replies.problem(
                        request.response(),
                        405,
                        Reason.BadRequest.because("The method is " + request.method() + ". Use GET or POST."));
            }
        } catch (RefusedException refused) {
            Replies.problem(request.response(), refused.refusal());
        }
    }

    private static void refuseMalformed(HttpServerRequest request) {
        hangUp(
                request,
                "The request is not valid HTTP/1. Keep its first line within %d bytes and its headers within %d."
                        .formatted(MAX_REQUEST_LINE_BYTES, MAX_HEADER_BYTES));
    }

    private static void hangUp(HttpServerRequest request, String detail) {
        request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
        Replies.problem(request.response(), Reason.BadRequest.because(detail));
        request.connection().close();
    }
}
