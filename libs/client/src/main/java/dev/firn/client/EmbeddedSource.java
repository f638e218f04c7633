package dev.firn.client;

import dev.firn.model.encoding.IdCodec;
import dev.firn.model.encoding.ScrambleKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.settings.Layout;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Draws from the {@link EmbeddedIssuer}, which the artifact {@code firn-embedded} provides. */
final class EmbeddedSource implements IdSource {
    private final EmbeddedIssuer.Provider provider;
    private final Map<String, String> environment;
    private final Lock lifecycleLock = new ReentrantLock();

    /** The issuer is absent while the JVM is being saved, and once this source is closed. */
    private volatile @Nullable EmbeddedIssuer issuer;

    private boolean closed;

    private EmbeddedSource(EmbeddedIssuer.Provider provider, Map<String, String> environment) {
        this.provider = provider;
        this.environment = environment;
    }

    static EmbeddedSource open(Map<String, String> environment) {
        EmbeddedIssuer.Provider provider = ServiceLoader.load(
                        EmbeddedIssuer.Provider.class, EmbeddedSource.class.getClassLoader())
                .findFirst()
                .orElseThrow(
                        () -> new FirnConfigurationException(
                                "This pod has firn.dev/mode: embedded, but the application lacks the artifact dev.firn:firn-embedded. Add it to the application's dependencies, or remove that annotation to get a sidecar."));
        EmbeddedSource source = new EmbeddedSource(provider, environment);
        source.resume();
        return source;
    }

    @Override
    public BatchFetcher rawIds(String name, ScramblePolicy policy) {
        return fetcher(name, policy, OptionalLong.empty());
    }

    @Override
    public BatchFetcher shardZeroIds(String name) {
        return fetcher(name, ScramblePolicy.DRAW_RAW, OptionalLong.of(0));
    }

    private BatchFetcher fetcher(String name, ScramblePolicy policy, OptionalLong shard) {
        return new BatchFetcher() {
            private @Nullable IdForm form;

            @Override
            public Batch fetch(int count) {
                if (form == null) {
                    form = form(name, HttpBatchFetcher.REQUEST_TIMEOUT);
                }
                if (policy == ScramblePolicy.REFUSE && form.scrambled()) {
                    throw ScramblePolicy.refusal(name);
                }
                long requestedAtNs = MonotonicClock.SYSTEM.nowNs();
                EmbeddedIssuer.Drawn drawn =
                        await(name, running -> running.draw(name, count, shard), HttpBatchFetcher.REQUEST_TIMEOUT);
                return new Batch(
                        drawn.runs(),
                        form.layout().isPresent()
                                ? Expiry.ofSnowflakes(requestedAtNs)
                                : Expiry.ofPool(requestedAtNs, drawn.validForMs()));
            }
        };
    }

    /** These are the raw IDs, since the form has the scrambling key. */
    @Override
    public BatchFetcher scrambledIds(String name, IdConverter converter) {
        return rawIds(name, ScramblePolicy.DRAW_RAW);
    }

    @Override
    public IdConverter converter(String name, Duration timeout) {
        return new FormLookup(name, timeout, MonotonicClock.SYSTEM, left -> form(name, left));
    }

    @Override
    public SidecarStatus status() {
        return await("any name", EmbeddedIssuer::status, BufferedFirn.STATUS_TIMEOUT);
    }

    @Override
    public void suspend() {
        stop(false);
    }

    @Override
    public void resume() {
        lifecycleLock.lock();
        try {
            issuer = closed ? null : provider.open(environment);
        } catch (IllegalArgumentException unusable) {
            throw new FirnConfigurationException(String.valueOf(unusable.getMessage()));
        } finally {
            lifecycleLock.unlock();
        }
    }

    @Override
    public void close() {
        stop(true);
    }

    private void stop(boolean forGood) {
        lifecycleLock.lock();
        try {
            closed |= forGood;
            EmbeddedIssuer running = issuer;
            issuer = null;
            if (running != null) {
                running.close();
            }
        } finally {
            lifecycleLock.unlock();
        }
    }

    private IdForm form(String name, Duration limit) {
        EmbeddedIssuer.Description resource = await(name, running -> running.describe(name), limit);
        Optional<ScrambleKey> key = resource.form().scramble();
        Optional<Long> max = resource.layout().map(Layout::maxId).or(() -> key.map(ScrambleKey::max));
        return new IdForm(
                name,
                new IdCodec(resource.form()),
                key.isPresent(),
                resource.layout(),
                max.map(OptionalLong::of).orElse(OptionalLong.empty()));
    }

    private <T> T await(String name, Function<EmbeddedIssuer, CompletableFuture<T>> request, Duration limit) {
        EmbeddedIssuer running = issuer;
        if (running == null) {
            throw FirnException.of(Reason.ShuttingDown.because("Firn is stopped in this JVM. Retry."));
        }
        CompletableFuture<T> result = request.apply(running);
        try {
            return result.get(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException failed) {
            throw failed.getCause() instanceof RefusedException refused
                    ? FirnException.of(refused.refusal())
                    : new IllegalStateException(failed.getCause());
        } catch (TimeoutException late) {
            throw FirnUnavailableException.timedOut(name, limit, null);
        } catch (InterruptedException interrupted) {
            throw FirnUnavailableException.interrupted(name, interrupted);
        } finally {
            result.cancel(false);
        }
    }
}
