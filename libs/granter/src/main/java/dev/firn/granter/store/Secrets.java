package dev.firn.granter.store;

import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.RefusedException;

/** The Secrets that specs refer to. */
@FunctionalInterface
public interface Secrets {
    /** Reads one value. Throws {@link RefusedException}, with the remedy, if there is none or it may not be read. */
    String read(String namespace, String name, String key);

    static RefusedException missing(String namespace, String name, String key) {
        return new RefusedException(Reason.SecretUnavailable.because(
                "Namespace %s has no Secret %s with the key %s. Create it, or correct the secretRef."
                        .formatted(namespace, name, key)));
    }
}
