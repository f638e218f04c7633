package dev.firn.codegen;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.crds.IdGenerator;
import dev.firn.crds.IdLedger;
import dev.firn.crds.SegmentPool;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.PoolSettings;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CrdGeneratorTest {
    private final KubernetesSerialization serialization = new KubernetesSerialization();

    @ParameterizedTest
    @ValueSource(classes = {IdGenerator.class, SegmentPool.class, IdLedger.class})
    void everyFieldHasADescription(Class<? extends HasMetadata> type) {
        assertThat(undescribed(type.getSimpleName(), schema(type))).isEmpty();
    }

    @Test
    void theSchemasDefaultsAreThoseOfAnEmptySpec() {
        assertThat(serialization
                        .convertValue(defaults(IdGenerator.class), IdGenerator.class)
                        .settings(ClusterShare.WHOLE))
                .isEqualTo(GeneratorSettings.DEFAULT)
                .isEqualTo(new IdGenerator().settings(ClusterShare.WHOLE));
        assertThat(serialization
                        .convertValue(defaults(SegmentPool.class), SegmentPool.class)
                        .settings(ClusterShare.WHOLE))
                .isEqualTo(PoolSettings.DEFAULT)
                .isEqualTo(new SegmentPool().settings(ClusterShare.WHOLE));
    }

    private static JSONSchemaProps schema(Class<? extends HasMetadata> type) {
        return CrdGenerator.schema(CrdGenerator.generate(type));
    }

    private static Object defaults(Class<? extends HasMetadata> type) {
        return defaults(schema(type));
    }

    /** Fills in an absent value as the API server does. */
    private static Object defaults(JSONSchemaProps schema) {
        if (schema.getProperties().isEmpty()) {
            return schema.getDefault();
        }
        return schema.getProperties().entrySet().stream()
                .filter(field -> field.getValue().getDefault() != null)
                .collect(Collectors.toMap(Map.Entry::getKey, field -> defaults(field.getValue())));
    }

    private static List<String> undescribed(String path, JSONSchemaProps schema) {
        JSONSchemaProps element =
                schema.getItems() == null ? schema : schema.getItems().getSchema();
        return Stream.concat(
                        schema.getDescription() == null ? Stream.of(path) : Stream.empty(),
                        element.getProperties().entrySet().stream()
                                .flatMap(field -> undescribed(path + "." + field.getKey(), field.getValue()).stream()))
                .toList();
    }
}
