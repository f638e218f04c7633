package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.crds.FirnResource;
import dev.firn.e2e.harness.Backups;
import dev.firn.e2e.harness.Namespace;
import dev.firn.model.settings.Kind;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A backup of one namespace, as Velero makes it: injected pods and their volumes, and resources without their ledgers. */
class RestoredPodsIT {
    private static final String BATCH = "/v1/ids/tickets?count=5000";

    @Test
    void aRestoredPodRepeatsNothingBesideItsOriginalOrInAnotherInstallation() {
        try (Namespace shop = Namespace.create("backed-up");
                Namespace elsewhere = Namespace.create("restored")) {
            KubernetesClient client = shop.cluster().client();
            shop.pool("tickets", "{start: 1}");
            shop.apply(Namespace.podManifest("web", "tickets")
                    .replace("runAsNonRoot: true,", "runAsNonRoot: true, runAsUser: 4321,")
                    .replace("volumeMounts: [", "volumeMounts: [{name: firn-checkpoint, mountPath: /saved}, "));
            shop.awaitReady("web");
            List<String> ids = new ArrayList<>(shop.get("web", BATCH).lines().toList());
            String volume =
                    shop.exec("web", "cd /saved && tar -c * | busybox base64").run();

            client.resource(withVolumeRestored(Backups.asRestored(shop.pod("web")), volume))
                    .create();
            shop.awaitReady("twin");
            Stream.of("web", "twin")
                    .forEach(pod -> ids.addAll(shop.get(pod, BATCH).lines().toList()));

            assertThat(ids.stream().map(Long::valueOf).distinct().count()).isEqualTo(3 * 5_000);

            // The other namespace has no ledger, as a new cluster would not.
            FirnResource<?, ?> pool = Backups.asRestored(FirnResource.at(client, Kind.SegmentPool, shop.key("tickets"))
                    .require());
            for (HasMetadata object : List.of(pool, fromAnotherInstallation(Backups.asRestored(shop.pod("web"))))) {
                object.getMetadata().setNamespace(elsewhere.name());
                client.resource(object).create();
            }
            assertThat(elsewhere.awaitCondition(Kind.SegmentPool, "tickets", "LedgerReplaced"))
                    .contains("firn recover tickets");
            elsewhere.firn("recover", "tickets").run();
            elsewhere.awaitReady("web");
            ids.addAll(elsewhere.get("web", BATCH).lines().toList());

            assertThat(ids.stream().map(Long::valueOf).distinct().count()).isEqualTo(4 * 5_000);
        }
    }

    /** Velero fills a pod's volumes while an init container of its own, the first, waits. */
    private static Pod withVolumeRestored(Pod pod, String archive) {
        Container filler = pod.getSpec()
                .getContainers()
                .get(0)
                .edit()
                .withName("restore-wait")
                .withCommand("sh", "-c", "echo \"$0\" | busybox base64 -d | tar -x -C /saved", archive)
                .build();
        return pod.edit()
                .editMetadata()
                .withName("twin")
                .endMetadata()
                .editSpec()
                .addToInitContainers(0, filler)
                .endSpec()
                .build();
    }

    private static Pod fromAnotherInstallation(Pod pod) {
        Container sidecar = pod.getSpec().getInitContainers().get(0);
        sidecar.setImage("localhost/gone:0");
        sidecar.getEnv().stream()
                .filter(it -> it.getName().equals("FIRN_OPERATOR_CA"))
                .forEach(it -> it.setValue("another CA"));
        return pod;
    }
}
