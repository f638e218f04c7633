package dev.firn.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.firn.e2e.harness.Command;
import dev.firn.model.protocol.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks that what the manual names exists, so that a rename or a move fails here. */
class ManualTest {
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:)([^)]+)\\)");
    private static final Pattern LINK_TO_JAVA = Pattern.compile("\\[`([\\w.]+)`]\\(([^)]+\\.java)\\)");
    private static final Pattern TEST_NAME = Pattern.compile("`([A-Z][a-z]\\w*(?:Test|IT)(?:\\.\\w+)?)`");

    @Test
    void everyLinkLeadsToAFileAndItsHeading() throws IOException {
        assertThat(mismatches(LOCAL_LINK, (page, link) -> resolves(page, link.group(1))))
                .isEmpty();
    }

    @Test
    void aLinkToJavaNamesThatClassOrOneOfItsMethods() throws IOException {
        assertThat(mismatches(
                        LINK_TO_JAVA, (page, link) -> declares(page.resolveSibling(link.group(2)), link.group(1))))
                .isEmpty();
    }

    @Test
    void everyTestThatItNamesExists() throws IOException {
        List<Path> tests = Command.of("git", "ls-files", "*Test.java", "*IT.java")
                .run()
                .lines()
                .map(Command.ROOT::resolve)
                .toList();
        assertThat(mismatches(TEST_NAME, (page, name) -> tests.stream().anyMatch(it -> declares(it, name.group(1)))))
                .isEmpty();
    }

    @Test
    void everyPageThatOtherFilesNameExists() {
        String named = Command.of("git", "grep", "-hoIE", "docs/[a-z-]+\\.md(#[a-z0-9-]+)?")
                .run();
        assertThat(named.lines().distinct())
                .isNotEmpty()
                .allMatch(target -> resolves(Command.ROOT.resolve("README.md"), target));
    }

    @Test
    void theIndexAndTheReadmeListEveryPage() throws IOException {
        List<String> names = Manual.pages().keySet().stream()
                .filter(page -> page.startsWith(Command.ROOT.resolve("docs")) && !page.endsWith("README.md"))
                .map(page -> page.getFileName().toString())
                .toList();
        assertThat(Manual.page("README"))
                .contains(names.stream().map(name -> "(" + name + ")").toList());
        assertThat(Command.ROOT.resolve("README.md"))
                .content(UTF_8)
                .contains(names.stream().map(name -> "(docs/" + name + ")").toList());
    }

    @Test
    void everyReasonHasARemedy() throws IOException {
        assertThat(Manual.page("troubleshooting"))
                .contains(Stream.of(Reason.values())
                        .map(reason -> "`" + reason + "`")
                        .toList());
    }

    @Test
    void everyAlertHasARunbookSection() throws IOException {
        String alerts = Files.readString(Command.ROOT.resolve("helm/firn/files/alerts.yaml"));
        List<String> names = Pattern.compile("alert: (\\w+)")
                .matcher(alerts)
                .results()
                .map(it -> it.group(1).toLowerCase(Locale.ROOT))
                .toList();
        assertThat(anchors(Manual.page("alerts"))).containsAll(names);
        assertThat(alerts)
                .contains(names.stream().map(name -> "docs/alerts.md#" + name).toList());
    }

    /** Each match in any page that fails the check, after the name of its page. */
    private static List<String> mismatches(Pattern pattern, BiPredicate<Path, MatchResult> check) throws IOException {
        Map<Path, String> pages = Manual.pages();
        assertThat(pages.values()).anyMatch(pattern.asPredicate());
        return pages.entrySet().stream()
                .flatMap(page -> pattern.matcher(page.getValue())
                        .results()
                        .filter(match -> !check.test(page.getKey(), match))
                        .map(match -> page.getKey().getFileName() + " " + match.group()))
                .toList();
    }

    /** Whether a target of the form {@code [FILE][#ANCHOR]} exists, as seen from this page. */
    private static boolean resolves(Path page, String target) {
        String[] parts = target.split("#", 2);
        Path file = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        return Files.exists(file)
                && (parts.length == 1
                        || anchors(contentOf(file.toFile(), UTF_8)).contains(parts[1]));
    }

    /** Whether this Java file is the one that a name of the form {@code CLASS[.METHOD]} means. */
    private static boolean declares(Path file, String name) {
        String[] parts = name.split("\\.", 2);
        return file.endsWith(parts[0] + ".java")
                && Files.exists(file)
                && (parts.length == 1 || contentOf(file.toFile(), UTF_8).contains(" " + parts[1] + "("));
    }

    private static List<String> anchors(String page) {
        return Pattern.compile("(?m)^#+ (.*)")
                .matcher(page)
                .results()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }
}
