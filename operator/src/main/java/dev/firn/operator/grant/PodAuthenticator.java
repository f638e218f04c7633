package dev.firn.operator.grant;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firn.granter.store.Holder;
import dev.firn.granter.store.StoreException;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.RefusedException;
import dev.firn.operator.kubernetes.NonRetryingClient;
import io.fabric8.kubernetes.api.model.authentication.TokenReviewBuilder;
import io.fabric8.kubernetes.api.model.authentication.TokenReviewStatus;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Identifies the calling pod from its projected service account token, by a TokenReview. */
@Singleton
public final class PodAuthenticator {
    public static final String AUDIENCE = "firn.dev";

    private static final Pattern SERVICE_ACCOUNT = Pattern.compile("system:serviceaccount:([^:]+):[^:]+");
    private static final String EXTRA = "authentication.kubernetes.io/";

    /** A deleted pod's token is accepted for up to this long. That only delays the reuse of its workerId. */
    private static final Duration CACHE_DURATION = Duration.ofMinutes(5);

    private static final int MAX_CACHED = 20_000;
    private static final int REVIEW_THREADS = 8;
    private static final int MAX_QUEUED_REVIEWS = 4_096;

    private final NonRetryingClient api;
    private final Executor reviewers = new ThreadPoolExecutor(
            REVIEW_THREADS, REVIEW_THREADS, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(MAX_QUEUED_REVIEWS));
    private final Cache<String, Holder.Pod> known = Caffeine.newBuilder()
            .maximumSize(MAX_CACHED)
            .expireAfterWrite(CACHE_DURATION)
            .build();

    PodAuthenticator(NonRetryingClient api) {
        this.api = api;
    }

    /** The future fails with a {@link RefusedException}. Only accepted tokens are cached. */
    CompletableFuture<Holder.Pod> authenticate(String token) {
        Holder.Pod cached = known.getIfPresent(token);
        if (cached != null) {
            return CompletableFuture.completedFuture(cached);
        }
        try {
            return CompletableFuture.supplyAsync(() -> review(token), reviewers);
        } catch (RejectedExecutionException full) {
            return CompletableFuture.failedFuture(
                    new RefusedException(Reason.Overloaded.because("Too many pods are signing in at once. Retry.")));
        }
    }

    static Optional<Holder.Pod> pod(TokenReviewStatus status) {
        if (!Boolean.TRUE.equals(status.getAuthenticated())
                || !status.getAudiences().contains(AUDIENCE)) {
            return Optional.empty();
        }
        Matcher account = SERVICE_ACCOUNT.matcher(status.getUser().getUsername());
        List<String> name = status.getUser().getExtra().getOrDefault(EXTRA + "pod-name", List.of());
        List<String> uid = status.getUser().getExtra().getOrDefault(EXTRA + "pod-uid", List.of());
        return account.matches() && name.size() == 1 && uid.size() == 1
                ? Optional.of(new Holder.Pod(account.group(1), name.get(0), uid.get(0)))
                : Optional.empty();
    }

    static RefusedException unauthenticated() {
        return new RefusedException(Reason.Unauthenticated.because(
                "The request needs the token of a pod that still exists, projected with the audience " + AUDIENCE
                        + "."));
    }

    private Holder.Pod review(String token) {
        TokenReviewStatus status;
        try {
            status = api.call(
                    "TokenReview",
                    client -> client.tokenReviews()
                            .create(new TokenReviewBuilder()
                                    .withNewSpec()
                                    .withToken(token)
                                    .withAudiences(AUDIENCE)
                                    .endSpec()
                                    .build())
                            .getStatus());
        } catch (StoreException failure) {
            throw new RefusedException(Reason.StoreUnavailable.because("The operator could not check this pod's token: "
                    + failure.getMessage() + ". The sidecar will retry."));
        }
        Holder.Pod pod = pod(status).orElseThrow(PodAuthenticator::unauthenticated);
        known.put(token, pod);
        return pod;
    }
}
