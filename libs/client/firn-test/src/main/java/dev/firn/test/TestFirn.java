package dev.firn.test;

import dev.firn.client.Firn;
import dev.firn.manifests.Manifests;
import java.nio.file.Path;
import java.util.List;

/** Serves manifests inside a test, by the operator's and the sidecar's own code, with no process, port, thread or file. */
public final class TestFirn {
    private TestFirn() {}

    /**
     * A client that knows the names that {@code firn dev} would serve. Each one starts afresh, so its IDs are unique only
     * among themselves.
     *
     * @param manifests YAML or JSON files, or folders of them
     * @throws dev.firn.manifests.ManifestException if a cluster would refuse one of them
     */
    public static Firn fromManifests(Path... manifests) {
        return new ManifestIssuer(Manifests.load(List.of(manifests))).client();
    }
}
