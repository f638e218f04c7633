package dev.firn.operator.grant;

import static java.util.Objects.requireNonNullElse;

import dev.firn.granter.Granter;
import dev.firn.granter.store.Holder;
import dev.firn.model.Clock;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.WireFormat;
import dev.firn.operator.cache.ClusterCache;
import dev.firn.operator.kubernetes.EventRecorder;
import dev.firn.operator.metrics.RequestMetrics;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.LinkedHashMap;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Serves the grant protocol over HTTP. A sidecar reads only the body; the HTTP status is for people and proxies. */
@Singleton
public final class GrantEndpoint implements Handler<RoutingContext> {
    private static final String BEARER = "Bearer ";

    /** These refusals get no Event, because they pass within a moment or because the API server is down. */
    private static final Set<String> TRANSIENT_REASONS =
            Set.of(Reason.RateLimited.name(), Reason.Overloaded.name(), Reason.StoreUnavailable.name());

    private final PodAuthenticator authenticator;
    private final Granter granter;
    private final ClusterCache cache;
    private final EventRecorder events;
    private final RequestMetrics metrics;

    GrantEndpoint(
            PodAuthenticator authenticator,
            Granter granter,
            ClusterCache cache,
            EventRecorder events,
            RequestMetrics metrics) {
        this.metrics = metrics;
        this.cache = cache;
        this.authenticator = authenticator;
        this.granter = granter;
        this.events = events;
    }

    @Override
    public void handle(RoutingContext context) {
        long startNs = Clock.SYSTEM.monotonicNs();
        CompletableFuture<Reply> hungUp = new CompletableFuture<>();
        context.response()
                .closeHandler(closed -> hungUp.complete(Reason.Overloaded.because("The pod has stopped waiting.")));
        CompletableFuture<Reply> reply;
        try {
            String token = token(context);
            Request request = request(context);
            reply = authenticator
                    .authenticate(token)
                    .thenCompose(pod -> request instanceof Request.Lookup lookup
                            ? CompletableFuture.completedFuture(cache.lookUp(pod.namespace(), lookup.name()))
                            : grant(pod, (Request.OfHolder) request, hungUp));
        } catch (RefusedException refused) {
            reply = CompletableFuture.failedFuture(refused);
        }
        Future.fromCompletionStage(
                        reply.exceptionally(GrantEndpoint::refusal),
                        context.vertx().getOrCreateContext())
                .onSuccess(answer -> metrics.replied(answer, Clock.SYSTEM.monotonicNs() - startNs))
                .onSuccess(answer -> context.response()
                        .setStatusCode(status(answer))
                        .putHeader("Content-Type", "application/json")
                        .end(new JsonObject(new LinkedHashMap<>(WireFormat.write(answer))).toBuffer()))
                .onFailure(context::fail);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Completing a future cannot fail.
    private CompletableFuture<Reply> grant(Holder.Pod pod, Request.OfHolder request, CompletableFuture<Reply> hungUp) {
        CompletableFuture<Reply> granted = granter.handle(pod, request);
        hungUp.thenAccept(granted::complete);
        return granted.thenApply(reply -> {
            if (reply instanceof Refusal refusal && !TRANSIENT_REASONS.contains(refusal.reason())) {
                events.refused(pod, request.resource(), refusal);
            }
            return reply;
        });
    }

    private static String token(RoutingContext context) {
        String header = context.request().getHeader("Authorization");
        if (header == null || !header.startsWith(BEARER) || header.length() == BEARER.length()) {
            throw PodAuthenticator.unauthenticated();
        }
        return header.substring(BEARER.length());
    }

    private static Request request(RoutingContext context) {
        try {
            return WireFormat.readRequest(
                    new JsonObject(requireNonNullElse(context.body().asString(), "")).getMap());
        } catch (DecodeException notJson) {
            throw new RefusedException(Reason.BadRequest.because("The body must be one JSON object."));
        } catch (IllegalArgumentException malformed) {
            throw new RefusedException(
                    Reason.BadRequest.because("The request is malformed: " + malformed.getMessage()));
        }
    }

    private static Reply refusal(Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        if (cause instanceof RefusedException refused) {
            return refused.refusal();
        }
        throw new CompletionException(cause);
    }

    private static int status(Reply reply) {
        if (!(reply instanceof Refusal refusal)) {
            return 200;
        }
        return switch (Reason.valueOf(refusal.reason())) {
            case BadRequest -> 400;
            case Unauthenticated -> 401;
            case NamespaceNotAllowed -> 403;
            case UnknownResource, UnknownName -> 404;
            default -> 503;
        };
    }
}
