package dev.firn.operator.reconcile;

import dev.firn.core.ResourceKey;
import dev.firn.core.protocol.RefusedException;
import dev.firn.core.store.StoreException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.time.Duration;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** Retries without end where the SDK would give up after a few tries, since an outage may last any time. */
final class Attempt {
    private static final Logger LOG = Logger.getLogger(Attempt.class);
    private static final Duration RETRY = Duration.ofSeconds(5);

    private Attempt() {}

    static <T extends HasMetadata> UpdateControl<T> orLater(ResourceKey resource, Supplier<UpdateControl<T>> work) {
        try {
            return work.get();
        } catch (StoreException | RefusedException failure) {
            LOG.warnf("Will retry %s: %s", resource, failure.getMessage());
            return UpdateControl.<T>noUpdate().rescheduleAfter(RETRY);
        }
    }
}
