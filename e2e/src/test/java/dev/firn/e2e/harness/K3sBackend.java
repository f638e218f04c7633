package dev.firn.e2e.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.testcontainers.k3s.K3sContainer;
import org.testcontainers.utility.DockerImageName;
import org.testcontainers.utility.MountableFile;

/** Runs K3s in Docker, through Testcontainers. */
final class K3sBackend implements Backend {
    private final K3sContainer k3s = new K3sContainer(DockerImageName.parse("rancher/k3s:v1.34.3-k3s1"));
    private final Path dir;

    K3sBackend(Path dir) {
        this.dir = dir;
    }

    @Override
    public Path start() {
        k3s.start();
        try {
            return Files.writeString(dir.resolve("kubeconfig"), k3s.getKubeConfigYaml());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void load(Path imageArchive) {
        k3s.copyFileToContainer(MountableFile.forHostPath(imageArchive), "/tmp/image.tar");
        Command.of("docker", "exec", k3s.getContainerId(), "ctr", "-n", "k8s.io", "images", "import", "/tmp/image.tar")
                .run();
    }

    @Override
    public void stop() {
        k3s.stop();
    }
}
