package dev.firn.codegen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GeneratedFilesTest {
    @TempDir
    private Path root;

    @BeforeEach
    void generateIntoACopy() throws IOException {
        for (String file : GeneratedFiles.VERSION_PREFIXES.keySet()) {
            Files.createDirectories(root.resolve(file).getParent());
            Files.copy(Path.of("../..", file), root.resolve(file));
        }
        new GeneratedFiles(root, "77.8.9").update();
    }

    @Test
    void anUpdateCopiesTheVersionAndThenPassesTheCheck() {
        assertThat(root.resolve("helm/firn/Chart.yaml"))
                .content()
                .contains("apiVersion: v2\n", "\nversion: 77.8.9\n", "\nappVersion: 77.8.9\n");
        assertThat(root.resolve("examples/compose.yaml")).content().contains("image: localhost/firn-dev:77.8.9\n");
        assertThatCode(new GeneratedFiles(root, "77.8.9")::check).doesNotThrowAnyException();
    }

    @Test
    void theCheckNamesEveryStaleFileAndChangesNone() throws IOException {
        Path edited = Files.writeString(root.resolve("helm/firn/templates/crds/idledgers.yaml"), "edited");
        Files.delete(root.resolve("docs/reference.md"));

        assertThatThrownBy(new GeneratedFiles(root, "78.0.0")::check)
                .hasMessageContaining(
                        ": docs/reference.md, examples/compose.yaml, helm/firn-gateway/Chart.yaml, helm/firn/Chart.yaml,"
                                + " helm/firn/templates/crds/idledgers.yaml. ");
        assertThat(edited).hasContent("edited");
    }
}
