package dev.firn.client;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/**
 * Converts between one name's raw and public IDs. It works locally unless the resource is scrambled, since only the
 * sidecar has the scrambling key.
 */
final class HttpIdConverter implements IdConverter {
    private final String name;
    private final FormLookup lookup;
    private final HttpApi api;

    HttpIdConverter(String name, ServerAddress address, Duration timeout) {
        this.name = name;
        this.api = new HttpApi(address, timeout.dividedBy(2));
        this.lookup = new FormLookup(name, timeout, MonotonicClock.SYSTEM, left -> {
            try (HttpApi once =
                    new HttpApi(address, Collections.min(List.of(left, HttpBatchFetcher.REQUEST_TIMEOUT)))) {
                return once.form(name);
            }
        });
    }

    @Override
    public IdForm form() {
        return lookup.form();
    }

    @Override
    public String encode(long rawId) {
        IdForm form = form();
        return form.scrambled() ? retryingOnce(() -> api.encode(name, rawId)) : form.encode(rawId);
    }

    /** Text of the wrong shape is refused locally, even for a scrambled resource. */
    @Override
    public long decode(String publicId) {
        IdForm form = form();
        long number = form.decode(publicId);
        return form.scrambled() ? retryingOnce(() -> api.decode(name, publicId)) : number;
    }

    @Override
    public void disconnect() {
        api.disconnect();
    }

    @Override
    public void close() {
        lookup.close();
        api.close();
    }

    /** Retries once, since the sidecar closes connections that have been idle. */
    private static <T> T retryingOnce(Supplier<T> call) {
        try {
            return call.get();
        } catch (FirnUnavailableException stale) {
            return call.get();
        }
    }
}
