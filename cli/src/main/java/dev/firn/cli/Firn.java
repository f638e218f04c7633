package dev.firn.cli;

import dev.firn.cli.dev.DevCommand;
import dev.firn.cli.recover.RecoverCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "firn",
        description = "Unique 64-bit IDs for Kubernetes pods.",
        mixinStandardHelpOptions = true,
        versionProvider = Firn.JarVersion.class,
        scope = CommandLine.ScopeType.INHERIT,
        subcommands = {DevCommand.class, RecoverCommand.class})
public final class Firn {
    private Firn() {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new Firn())
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (!(failure instanceof UserException)) {
                        throw failure;
                    }
                    command.getErr().println("firn: " + failure.getMessage());
                    return 1;
                })
                .execute(args));
    }

    static final class JarVersion implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"firn " + Firn.class.getPackage().getImplementationVersion()};
        }
    }
}
