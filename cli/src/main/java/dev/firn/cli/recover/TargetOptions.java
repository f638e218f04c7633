package dev.firn.cli.recover;

import dev.firn.cli.common.UserException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The arguments that select either one resource by name or, with {@code --all}, every one that waits for the command.
 */
final class TargetOptions {
    @Parameters(arity = "0..1", paramLabel = "NAME", description = "The resource.")
    private @Nullable String name;

    @Option(
            names = "--all",
            description = "Every resource that waits for this command, in all namespaces unless -n is given.")
    private boolean all;

    /**
     * Returns the name, or empty for {@code --all}.
     *
     * @param option an option that applies only to a single resource
     * @param value that option's value, or null if it was not given
     */
    Optional<String> name(String option, @Nullable Object value) {
        if (all == (name != null) || (all && value != null)) {
            throw new UserException("give either a NAME or --all; " + option + " needs a NAME");
        }
        return Optional.ofNullable(name);
    }
}
