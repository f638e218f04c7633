package dev.firn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class FirnTest {
    private static final Pattern COMMAND = Pattern.compile("(?m)^(?:\\$ )?(?:\\./firn|kubectl firn|firn) ([^>|#\\n]*)");

    @Test
    void everyCommandAndOptionIsExplained() {
        for (CommandLine command : commands(Firn.commandLine()).toList()) {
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

    /** Those that need no cluster are also run, by DevIT and ImportTest; the others by the cluster tests. */
    @Test
    void everyCommandInTheManualParses() throws IOException {
        List<String> lines = new ArrayList<>();
        try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
            for (Path page : Stream.concat(docs, Stream.of(Path.of("../README.md")))
                    .filter(it -> it.toString().endsWith(".md"))
                    .toList()) {
                Pattern.compile("(?s)```(?:sh|console)\n(.*?)```")
                        .matcher(Files.readString(page).replace("\\\n", ""))
                        .results()
                        .forEach(block -> COMMAND.matcher(block.group(1))
                                .results()
                                .forEach(line -> lines.add(line.group(1).strip())));
            }
        }
        assertThat(lines)
                .hasSizeGreaterThan(15)
                .allSatisfy(line -> assertThat(Firn.commandLine()
                                .parseArgs(line.split(" +", -1))
                                .hasSubcommand())
                        .isTrue());
    }

    private static Stream<CommandLine> commands(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(FirnTest::commands));
    }
}
