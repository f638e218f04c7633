package dev.firn.test;

import dev.firn.client.Firn;
import dev.firn.manifests.ManifestLoader;
import java.nio.file.Path;
import java.util.List;

/**
 * Serves an application's manifests inside its tests. It runs the operator's and the sidecar's own code, with no
 * process, port, thread or file.
 */
public final class TestFirn {
    private TestFirn() {}

    /**
     * Returns a client with the names that {@code firn dev} would serve. Each client starts from empty state, so its
     * IDs are unique only among themselves.
     *
     * @param manifests YAML or JSON files, or folders of them
     * @throws dev.firn.manifests.ManifestException if a cluster would refuse one of them
     */
    public static Firn fromManifests(Path... manifests) {
        return new ManifestIssuer(ManifestLoader.load(List.of(manifests))).client();
    }
}
