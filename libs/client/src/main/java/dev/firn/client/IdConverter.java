package dev.firn.client;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/**
 * Converts between one name's raw and public IDs. It works locally unless the resource is scrambled, since only the
 * sidecar has the scrambling key.
 */
final class IdConverter {
    private final String name;
    private final FormLookup lookup;
    private final SidecarApi api;

    IdConverter(String name, SidecarAddress address, Duration timeout) {
        this.name = name;
        this.api = new SidecarApi(address, timeout.dividedBy(2));
        this.lookup = new FormLookup(name, timeout, MonotonicClock.SYSTEM, left -> {
            try (SidecarApi once =
                    new SidecarApi(address, Collections.min(List.of(left, SidecarBatchFetcher.REQUEST_TIMEOUT)))) {
                return once.form(name);
            }
        });
    }

    IdForm form() {
        return lookup.get();
    }

    String encode(long rawId) {
        IdForm form = form();
        return form.scrambled() ? retryingOnce(() -> api.encode(name, rawId)) : form.encode(rawId);
    }

    /** Returns the raw ID. Text of the wrong shape is refused locally, even for a scrambled resource. */
    long decode(String publicId) {
        IdForm form = form();
        long number = form.decode(publicId);
        return form.scrambled() ? retryingOnce(() -> api.decode(name, publicId)) : number;
    }

    void close() {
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
