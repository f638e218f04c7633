package dev.firn.operator.reconcile;

import dev.firn.granter.store.ConflictException;
import dev.firn.granter.store.StoreException;
import dev.firn.model.protocol.RefusedException;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import io.javaoperatorsdk.operator.processing.retry.Retry;
import org.jboss.logging.Logger;

/** How the SDK retries a failed reconciliation, and how the failure is logged. */
final class RetryPolicy {
    private static final Logger LOG = Logger.getLogger(RetryPolicy.class);

    /** After a lost race, this gives the other replica time to finish the same work. */
    private static final long FIRST_DELAY_MS = 1_000;

    private static final long MAX_DELAY_MS = 5_000;

    private RetryPolicy() {}

    /** The number of attempts has no limit, since an outage of the API server may last any time. */
    static Retry untilSuccess() {
        return new GenericRetry()
                .withoutMaxAttempts()
                .setInitialInterval(FIRST_DELAY_MS)
                .setIntervalMultiplier(2)
                .setMaxInterval(MAX_DELAY_MS);
    }

    /** A lost race is routine, an outage takes one line, and only a failure that may be a bug gets a stack trace. */
    static void log(String subject, Exception failure) {
        if (failure instanceof ConflictException) {
            LOG.debugf("Will retry %s: %s", subject, failure.getMessage());
        } else if (failure instanceof StoreException
                || failure instanceof RefusedException
                || failure instanceof KubernetesClientException) {
            LOG.warnf("Will retry %s: %s", subject, failure.getMessage());
        } else {
            LOG.errorf(failure, "Will retry %s", subject);
        }
    }
}
