package dev.firn.cli.move;

import dev.firn.cli.cluster.Connection;
import dev.firn.cli.cluster.Scope;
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
        private final Scope scope = new Scope();

        @Mixin
        private final Connection connection = new Connection();

        @Override
        public void run() {
            try (KubernetesClient client = connection.open()) {
                System.out.println(LedgerFile.write(scope.inventory(client, connection.givenNamespace())
                        .ledgers()
                        .values()));
            }
        }
    }
}
