package dev.firn.cli.ledger;

import dev.firn.cli.cluster.AllNamespacesOption;
import dev.firn.cli.cluster.ClusterOptions;
import io.fabric8.kubernetes.client.KubernetesClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "ledger",
        description = "Move the record of what was issued to a new cluster.",
        subcommands = {LedgerCommand.Export.class, LedgerImportCommand.class})
public final class LedgerCommand {
    private LedgerCommand() {}

    @Command(name = "export", description = "Print ledgers as JSON: those of all namespaces, unless -n is given.")
    static final class Export implements Runnable {
        @Mixin
        private final AllNamespacesOption allNamespaces = new AllNamespacesOption();

        @Mixin
        private final ClusterOptions cluster = new ClusterOptions();

        @Override
        public void run() {
            try (KubernetesClient client = cluster.open()) {
                System.out.println(LedgerFile.write(allNamespaces
                        .inventory(client, cluster.givenNamespace())
                        .ledgers()
                        .values()));
            }
        }
    }
}
