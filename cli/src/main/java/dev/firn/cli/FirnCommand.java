package dev.firn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.cli.cluster.ClusterOptions;
import dev.firn.cli.common.OutputOption;
import dev.firn.cli.common.UserException;
import dev.firn.cli.dev.DevCommand;
import dev.firn.cli.doctor.DoctorCommand;
import dev.firn.cli.importer.ImportCommand;
import dev.firn.cli.inspect.DecodeCommand;
import dev.firn.cli.inspect.RangeCommand;
import dev.firn.cli.inspect.StatusCommand;
import dev.firn.cli.ledger.LedgerCommand;
import dev.firn.cli.recover.RecoverCommand;
import dev.firn.cli.recover.StartCommand;
import dev.firn.manifests.ManifestException;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/**
 * The entry point of the {@code firn} command. It registers the subcommands, and prints expected failures without a
 * stack trace.
 */
@Command(
        name = "firn",
        description = "Unique 64-bit IDs for Kubernetes pods.",
        mixinStandardHelpOptions = true,
        versionProvider = FirnCommand.JarVersion.class,
        scope = CommandLine.ScopeType.INHERIT,
        sortOptions = false,
        usageHelpAutoWidth = true,
        subcommands = {
            DevCommand.class,
            StatusCommand.class,
            DecodeCommand.class,
            RangeCommand.class,
            DoctorCommand.class,
            StartCommand.class,
            RecoverCommand.class,
            LedgerCommand.class,
            ImportCommand.class
        })
public final class FirnCommand {
    /** This list keeps the loggers alive. The logging system forgets the level of a logger that nothing refers to. */
    private static final List<Logger> LIBRARY_LOGS =
            List.of(Logger.getLogger("io.fabric8"), Logger.getLogger("org.mariadb"));

    private FirnCommand() {}

    public static void main(String[] args) {
        LIBRARY_LOGS.forEach(log -> log.setLevel(Level.SEVERE));
        // The streams are set to UTF-8. Without a locale, as in a container, Java would print a Chinese name as
        // question marks.
        System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8));
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
        System.exit(
                commandLine().setErr(new PrintWriter(System.err, true, UTF_8)).execute(args));
    }

    static CommandLine commandLine() {
        CommandLine completion = new CommandLine(new AutoComplete.GenerateCompletion());
        completion
                .getCommandSpec()
                .name("completion")
                .usageMessage()
                .description("Print a script for bash or zsh: source <(firn completion)");
        return new CommandLine(new FirnCommand())
                .addSubcommand(completion)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (!(failure instanceof UserException
                            || failure instanceof ManifestException
                            || failure instanceof KubernetesClientException)) {
                        throw failure;
                    }
                    String message = failure instanceof KubernetesClientException refused
                            ? ClusterOptions.explain(refused)
                            : failure.getMessage();
                    command.getErr().println("firn: " + OutputOption.printable(String.valueOf(message)));
                    return 1;
                });
    }

    static final class JarVersion implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"firn " + FirnCommand.class.getPackage().getImplementationVersion()};
        }
    }
}
