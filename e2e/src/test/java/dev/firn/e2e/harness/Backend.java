package dev.firn.e2e.harness;

import java.nio.file.Path;

/** Starts and stops a throw-away Kubernetes cluster. */
public interface Backend {
    /** Returns the back end that {@code e2e/prepare} chose. It may keep files in the folder. */
    static Backend chosen(Path dir) {
        return "k3s".equals(System.getenv("FIRN_CLUSTER")) ? new K3sBackend(dir) : new LocalBackend(dir);
    }

    /** Starts the cluster, and returns the path of its kubeconfig. */
    Path start();

    void load(Path imageArchive);

    void stop();
}
