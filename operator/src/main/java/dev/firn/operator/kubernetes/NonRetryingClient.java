package dev.firn.operator.kubernetes;

import dev.firn.granter.ledger.ControlPlaneClock;
import dev.firn.granter.ledger.SkewCheckedClock;
import dev.firn.granter.store.ConflictException;
import dev.firn.granter.store.StoreException;
import dev.firn.model.Clock;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.net.HttpURLConnection;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * A Kubernetes client that never repeats a request. It also checks this replica's clock against the {@code Date} header
 * of every response.
 */
public final class NonRetryingClient implements AutoCloseable {
    private static final int TIMEOUT_MS = 8_000;
    private static final int HTTP_UNPROCESSABLE = 422;
    private static final Set<Integer> REJECTION_CODES =
            Set.of(HttpURLConnection.HTTP_BAD_REQUEST, HttpURLConnection.HTTP_FORBIDDEN, HTTP_UNPROCESSABLE);

    private final KubernetesClient client;
    private final SkewCheckedClock checkedClock;

    public NonRetryingClient(Config base, Clock clock) {
        this.checkedClock = new SkewCheckedClock(clock);
        // Fabric8 retries every method by default, so a write that had succeeded would come back as a conflict.
        Config config = new ConfigBuilder(base)
                .withRequestRetryBackoffLimit(0)
                .withRequestTimeout(TIMEOUT_MS)
                .withConnectionTimeout(TIMEOUT_MS)
                .build();
        this.client = new KubernetesClientBuilder()
                .withConfig(config)
                .withHttpClientBuilderConsumer(http ->
                        http.addOrReplaceInterceptor("firn-clock", new DateHeaderInterceptor(clock, checkedClock)))
                .build();
    }

    public ControlPlaneClock clock() {
        return checkedClock;
    }

    /** Makes a request, and turns any failure into a {@link StoreException} whose message begins with {@code what}. */
    public <T> T call(String what, Function<KubernetesClient, T> request) {
        try {
            return request.apply(client);
        } catch (KubernetesClientException failure) {
            String cause = failure.getStatus() == null
                    ? "the API server did not answer"
                    : failure.getStatus().getMessage();
            throw new StoreException(what + ": " + cause, failure);
        }
    }

    /**
     * Works as {@link #call} does, but throws {@link ConflictException} if a write finds its object changed or gone.
     */
    <T> T compareAndSwap(String what, Function<KubernetesClient, T> request) {
        return call(what, api -> {
            try {
                return request.apply(api);
            } catch (KubernetesClientException failure) {
                if (failure.getCode() == HttpURLConnection.HTTP_CONFLICT
                        || failure.getCode() == HttpURLConnection.HTTP_NOT_FOUND
                        || isFailedPatchTest(failure)) {
                    throw new ConflictException(what);
                }
                throw failure;
            }
        });
    }

    /** Returns whether the API server refused a request for a reason that waiting will not cure. */
    public static boolean isRejection(Exception failure) {
        return failure instanceof StoreException
                && failure.getCause() instanceof KubernetesClientException cause
                && REJECTION_CODES.contains(cause.getCode());
    }

    @Override
    public void close() {
        client.close();
    }

    /** Both a failed JSON Patch test and an invalid object are a 422, but only the latter names a field. */
    private static boolean isFailedPatchTest(KubernetesClientException failure) {
        return failure.getCode() == HTTP_UNPROCESSABLE
                && failure.getStatus() != null
                && (failure.getStatus().getDetails() == null
                        || failure.getStatus().getDetails().getCauses().isEmpty());
    }

    private record DateHeaderInterceptor(Clock clock, SkewCheckedClock checkedClock) implements Interceptor {
        /** This header carries the time of sending from {@code before} to {@code after}. The API server ignores it. */
        private static final String SENT_AT = "Firn-Sent-At";

        @Override
        public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
            builder.setHeader(SENT_AT, Long.toString(clock.monotonicMs()));
        }

        @Override
        public void after(HttpRequest request, HttpResponse<?> response, AsyncBody.Consumer<List<ByteBuffer>> body) {
            String date = response.header("Date");
            if (date != null) {
                checkedClock.observe(
                        Long.parseLong(request.header(SENT_AT)),
                        DateTimeFormatter.RFC_1123_DATE_TIME
                                .parse(date, Instant::from)
                                .toEpochMilli());
            }
        }
    }
}
