package dev.firn.e2e.bench;

import dev.firn.e2e.harness.Cluster;
import dev.firn.e2e.harness.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** What {@code bench/run pod operator} runs: a new cluster for each measurement, which is taken on its node. */
public final class ClusterBench {
    private ClusterBench() {}

    /** Arguments: the name of a class of this package, and its own. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Cluster cluster = Cluster.shared();
        Path hosts = Files.createTempFile("firn-hosts", "");
        hosts.toFile().deleteOnExit();
        String address = cluster.client()
                .services()
                .inNamespace(Cluster.OPERATOR_NAMESPACE)
                .withName("firn-operator")
                .require()
                .getSpec()
                .getClusterIP();
        Files.writeString(hosts, address + " " + Holders.OPERATOR_HOST + "\n127.0.0.1 localhost local-node\n");

        Command measurement = cluster.node()
                .onNode("env", "KUBECONFIG=" + cluster.kubeconfig())
                .with(ProcessHandle.current().info().command().orElseThrow(), "-XX:+UseSerialGC", "-Xmx2g")
                // It stands in for many machines but shares one with the operator, so it spends little on compiling and
                // TLS.
                .with("-XX:TieredStopAtLevel=1", "-Djdk.tls.namedGroups=x25519")
                .with("-Djdk.net.hosts.file=" + hosts, "-cp", System.getProperty("java.class.path"))
                .with(ClusterBench.class.getPackageName() + "." + args[0])
                .with(Arrays.copyOfRange(args, 1, args.length));
        System.exit(measurement.builder().inheritIO().start().waitFor());
    }
}
