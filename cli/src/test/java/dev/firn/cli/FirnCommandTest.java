package dev.firn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class FirnCommandTest {

    @Test
    void everyCommandAndOptionIsExplained() {
        for (CommandLine command : commands(FirnCommand.commandLine()).toList()) {
            assertThat(command.getCommandSpec().usageMessage().description())
                    .as(command.getCommandName())
                    .isNotEmpty();
            assertThat(command.getCommandSpec().args()).allMatch(it -> it.description().length > 0);
            assertThat(command.getUsageMessage()).contains("--help").doesNotContain("null", "$$");
        }
    }

    @Test
    void completionKnowsCommandsAndOptions() {
        assertThat(Run.of("completion").output())
                .contains("complete -F _complete_firn", "doctor", "--all-namespaces", "Sonyflake");
    }

    private static Stream<CommandLine> commands(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(FirnCommandTest::commands));
    }
}
