package dev.firn.client;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** Converts between one name's raw and public IDs: here, unless that takes the scrambling key, which the sidecar keeps. */
final class Converter {
    private final String name;
    private final FormLookup lookup;
    private final SidecarApi api;

    Converter(String name, Address address, Duration timeout) {
        this.name = name;
        this.api = new SidecarApi(address, timeout.dividedBy(2));
        this.lookup = new FormLookup(name, timeout, Time.SYSTEM, left -> {
            try (SidecarApi once =
                    new SidecarApi(address, Collections.min(List.of(left, SidecarSource.REQUEST_TIMEOUT)))) {
                return once.form(name);
            }
        });
    }

    IdForm form() {
        return lookup.get();
    }

    String encode(long rawId) {
        IdForm form = form();
        return form.scrambled() ? twice(() -> api.encode(name, rawId)) : form.encode(rawId);
    }

    /** Text of the wrong shape is refused here, scrambled or not. */
    long decode(String publicId) {
        IdForm form = form();
        long number = form.decode(publicId);
        return form.scrambled() ? twice(() -> api.decode(name, publicId)) : number;
    }

    void close() {
        lookup.close();
        api.close();
    }

    /** The sidecar closes a connection that has been idle. */
    private static <T> T twice(Supplier<T> call) {
        try {
            return call.get();
        } catch (FirnUnavailableException stale) {
            return call.get();
        }
    }
}
