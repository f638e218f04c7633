package dev.firn.client;

import dev.firn.model.encoding.PublicForm;
import dev.firn.model.settings.Settings;

/**
 * Takes the sidecar's place inside a test's JVM. It is public only for {@code firn-test}, and may change in any
 * release. It must be thread-safe. A method refuses by throwing {@link dev.firn.model.protocol.RefusedException}.
 */
public interface LocalIssuer {
    /** Returns an ID above all that this issuer gave before under this name. */
    long nextRawId(String name);

    /** Works as {@link #nextRawId}, for a caller that gives a shard. */
    long nextRawIdInShard(String name, long shard);

    Settings settings(String name);

    /** Returns the name's encoding, with the scrambling key if there is one. */
    PublicForm form(String name);

    SidecarStatus status();

    /** Returns a client of this issuer. The client prefetches nothing, so a pool's IDs come without gaps. */
    default Firn client() {
        return new LocalFirn(this);
    }
}
