package dev.firn.operator.config;

import dev.firn.model.KubernetesNames;
import dev.firn.model.settings.ClusterShare;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The operator's settings, which the chart passes as {@code FIRN_*} environment variables. */
@ConfigMapping(prefix = "firn")
public interface OperatorConfig extends SidecarConfig {
    @WithDefault("0.0.0.0")
    String httpsAddress();

    @WithDefault("" + KubernetesNames.GRANT_PORT)
    int grantPort();

    int webhookPort();

    int clusterIndex();

    int clusterCount();

    boolean clusterWasAlone();

    /** Whether a new pool with a {@code start} waits for {@code firn start}. */
    @WithDefault("true")
    boolean confirmNewPools();

    /** The file in which this replica saves the latest mark of each ledger, for its next process. */
    Optional<Path> marksFile();

    /** The names of the Secrets that the operator may read, in any namespace. */
    Optional<List<String>> secretNames();

    /** The databases that the operator may connect to, each as HOST:PORT. */
    Optional<List<String>> sqlHosts();

    /** How long a replica uses one TLS key before it makes a new one. */
    Duration certificateRenewal();

    default ClusterShare cluster() {
        return new ClusterShare(clusterIndex(), clusterCount(), clusterWasAlone());
    }
}
