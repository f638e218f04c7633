package dev.firn.operator.kubernetes;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firn.crds.FirnResource;
import dev.firn.crds.StatusCondition;
import dev.firn.granter.store.DatedLedger;
import dev.firn.granter.store.Holder;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.StoreException;
import dev.firn.granter.store.WorkerAllocation;
import dev.firn.model.KubernetesNames;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Refusal;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.api.model.ObjectReferenceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/**
 * Records Kubernetes Events, which {@code kubectl describe} shows. They are sent in the background, and dropped if the
 * queue is full or the write fails, so they never delay a grant.
 */
@Singleton
public final class EventRecorder {
    private static final Logger LOG = Logger.getLogger(EventRecorder.class);

    private static final int MAX_QUEUED = 1_000;
    private static final int MAX_REMEMBERED = 10_000;
    private static final Duration REPEAT_AFTER = Duration.ofMinutes(5);

    private record RefusalKey(String podUid, ResourceKey resource, String reason) {}

    private final NonRetryingClient api;
    private final Cache<RefusalKey, Boolean> recentRefusals = Caffeine.newBuilder()
            .maximumSize(MAX_REMEMBERED)
            .expireAfterWrite(REPEAT_AFTER)
            .build();
    private final Executor sender = new ThreadPoolExecutor(
            1, 1, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(MAX_QUEUED), new ThreadPoolExecutor.DiscardPolicy());

    EventRecorder(NonRetryingClient api) {
        this.api = api;
    }

    public void refused(Holder.Pod pod, ResourceKey resource, Refusal refusal) {
        if (recentRefusals.asMap().putIfAbsent(new RefusalKey(pod.uid(), resource, refusal.reason()), true) == null) {
            ObjectReference subject = reference("v1", "Pod", pod.namespace(), pod.name(), pod.uid());
            sendAsync(client -> create(client, subject, true, refusal.reason(), refusal.detail()));
        }
    }

    public void changed(FirnResource<?, ?> resource, StatusCondition condition, boolean warning) {
        sendAsync(client -> create(client, reference(resource), warning, condition.reason(), condition.message()));
    }

    public void recovered(ResourceKey resource, Ledger before, Ledger after) {
        boolean skipped =
                after.allocation().lowWaterMark() > before.allocation().lowWaterMark();
        String cause = switch (before.gap().cause()) {
            case Outage -> "an outage of the operator";
            case Rewind -> "an outage or a restore";
            case Replacement -> "a replaced ledger";
        };
        String move = after.allocation() instanceof WorkerAllocation workers
                ? "new grants start at " + Instant.ofEpochMilli(workers.fenceMs())
                : "the counter moved from %d to %d"
                        .formatted(
                                DatedLedger.present(before, after.heartbeatMs()).highWaterMark(),
                                DatedLedger.present(after, after.heartbeatMs()).highWaterMark());
        String message = "Recovered from %s: %s.".formatted(cause, skipped ? move : "nothing was skipped");
        LOG.infof("%s: %s", resource, message);
        sendAsync(client -> {
            FirnResource<?, ?> object = FirnResource.at(
                            client, after.allocation().settings().kind(), resource)
                    .get();
            if (object != null) {
                create(client, reference(object), skipped, "Recovered", message);
            }
        });
    }

    private void sendAsync(Consumer<KubernetesClient> send) {
        sender.execute(() -> {
            try {
                api.call("an Event", client -> {
                    send.accept(client);
                    return true;
                });
            } catch (StoreException failure) {
                LOG.debugf("Could not write %s", failure.getMessage());
            }
        });
    }

    private static void create(
            KubernetesClient client, ObjectReference subject, boolean warning, String reason, String message) {
        String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        client.resource(new EventBuilder()
                        .withNewMetadata()
                        .withNamespace(subject.getNamespace())
                        .withName("firn." + UUID.randomUUID())
                        .endMetadata()
                        .withInvolvedObject(subject)
                        .withType(warning ? "Warning" : "Normal")
                        .withReason(reason)
                        .withMessage(message)
                        .withFirstTimestamp(now)
                        .withLastTimestamp(now)
                        .withCount(1)
                        .withNewSource(KubernetesNames.OPERATOR, null)
                        .build())
                .create();
    }

    private static ObjectReference reference(HasMetadata object) {
        return reference(
                object.getApiVersion(),
                object.getKind(),
                object.getMetadata().getNamespace(),
                object.getMetadata().getName(),
                object.getMetadata().getUid());
    }

    private static ObjectReference reference(
            String apiVersion, String kind, String namespace, String name, String uid) {
        return new ObjectReferenceBuilder()
                .withApiVersion(apiVersion)
                .withKind(kind)
                .withNamespace(namespace)
                .withName(name)
                .withUid(uid)
                .build();
    }
}
