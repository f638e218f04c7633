package dev.firn.client;

import dev.firn.model.encoding.PublicForm;
import dev.firn.model.settings.Settings;

/**
 * Takes the sidecar's place inside a test's JVM. It is public only for {@code firn-test}, and may change in any release.
 * Any thread may call it. A method refuses by throwing {@link dev.firn.model.protocol.RefusedException}.
 */
public interface LocalIssuer {
    /** Above all that it gave before under this name. */
    long nextRawId(String name);

    Settings settings(String name);

    /** With the scrambling key, if there is one. */
    PublicForm form(String name);

    SidecarStatus status();

    /** It has no buffer, so a pool's IDs come without gaps. */
    default Firn client() {
        return new LocalFirn(this);
    }
}
