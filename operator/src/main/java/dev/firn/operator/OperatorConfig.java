package dev.firn.operator;

import dev.firn.model.settings.ClusterShare;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What the chart tells the operator, as {@code FIRN_*} environment variables. */
@ConfigMapping(prefix = "firn")
public interface OperatorConfig extends SidecarConfig {
    @WithDefault("0.0.0.0")
    String httpsAddress();

    @WithDefault("" + GRANT_PORT)
    int grantPort();

    int webhookPort();

    int clusterIndex();

    int clusterCount();

    boolean clusterWasAlone();

    /** Whether a new pool with a {@code start} waits for {@code firn start}. */
    @WithDefault("true")
    boolean confirmNewPools();

    /** Where this replica keeps what it has seen of each ledger, for its next process. */
    Optional<Path> marksFile();

    /** The Secrets that it may read, in any namespace. */
    Optional<List<String>> secretNames();

    /** The databases that it may connect to, as HOST:PORT. */
    Optional<List<String>> sqlHosts();

    /** How long a replica keeps one serving key. */
    Duration certificateRenewal();

    default ClusterShare cluster() {
        return new ClusterShare(clusterIndex(), clusterCount(), clusterWasAlone());
    }
}
