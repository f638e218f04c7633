package dev.firn.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.granter.store.Mark;
import dev.firn.granter.store.UpperBound;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MarksFileTest {
    @TempDir
    Path dir;

    @Test
    void theNextProcessReadsWhatWasSavedAndPassesOverDamage() throws IOException {
        MarksFile file = new MarksFile(dir.resolve("marks"));
        assertThat(file.load()).isEmpty();

        Map<ResourceKey, Mark> marks = Map.of(
                new ResourceKey("shop", "orders"),
                new Mark("u", Kind.SegmentPool, 1, 2, new UpperBound(3, 4, 5), Map.of()));
        file.save(marks);
        assertThat(file.load()).isEqualTo(marks);

        Files.write(file.file(), new byte[] {(byte) 0xff, 0, 0});
        assertThat(file.load()).isEmpty();
    }
}
