package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.e2e.harness.Command;
import dev.firn.model.protocol.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManualTest {
    @Test
    void everyLinkLeadsToAFileAndItsHeading() throws IOException {
        Map<Path, String> pages = Manual.pages();
        List<String> broken = new ArrayList<>();
        pages.forEach((page, text) -> Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)")
                .matcher(text)
                .results()
                .forEach(link -> {
                    Path target = link.group(1).isEmpty()
                            ? page
                            : page.resolveSibling(link.group(1)).normalize();
                    if (!Files.exists(target)
                            || (link.group(2) != null
                                    && !anchors(pages.getOrDefault(target, "")).contains(link.group(2)))) {
                        broken.add(page.getFileName() + " " + link.group());
                    }
                }));
        assertThat(broken).isEmpty();
    }

    @Test
    void everyReasonHasARemedy() throws IOException {
        assertThat(page("troubleshooting"))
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
        assertThat(anchors(page("alerts"))).containsAll(names);
        assertThat(alerts)
                .contains(names.stream().map(name -> "docs/alerts.md#" + name).toList());
    }

    private static String page(String name) throws IOException {
        return Files.readString(Command.ROOT.resolve("docs/" + name + ".md"));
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
