package dev.firn.operator.cache;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import io.fabric8.kubernetes.client.CustomResource;
import io.quarkus.kubernetes.client.KubernetesClientObjectMapperCustomizer;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.Optional;

/**
 * Lets the informers survive a custom resource that does not fit its Java class, such as one stored under another
 * release's schema. Fabric8 would otherwise fail the list or the watch of its whole kind.
 *
 * <p>Such an object is read without its spec, and {@link #problem} reports why. The client that reads for grants and
 * ledger writes has its own mapper, which stays strict.
 */
@Singleton
public final class UnreadableResources implements KubernetesClientObjectMapperCustomizer {
    /** The annotation exists only in memory. Kubernetes allows no space in a key, so no real object can have it. */
    private static final String PROBLEM_ANNOTATION = "unreadable because";

    private static final int MAX_PROBLEM_CHARS = 300;

    /** Returns why the object's spec was left out. If this is present, the object's settings are not the user's. */
    public static Optional<Refusal> problem(CustomResource<?, ?> object) {
        return Optional.ofNullable(object.getMetadata().getAnnotations().get(PROBLEM_ANNOTATION))
                .map(cause -> Reason.InvalidSpec.because(
                        "The operator cannot read this object (%s). Correct it, or upgrade the operator."
                                .formatted(cause)));
    }

    @Override
    public void customize(ObjectMapper mapper) {
        mapper.registerModule(new SimpleModule(UnreadableResources.class.getName())
                .setDeserializerModifier(new BeanDeserializerModifier() {
                    @Override
                    public JsonDeserializer<?> modifyDeserializer(
                            DeserializationConfig config, BeanDescription type, JsonDeserializer<?> strict) {
                        return CustomResource.class.isAssignableFrom(type.getBeanClass())
                                ? new LenientDeserializer(strict)
                                : strict;
                    }
                }));
    }

    private static final class LenientDeserializer extends DelegatingDeserializer {
        private static final long serialVersionUID = 1L;

        LenientDeserializer(JsonDeserializer<?> strict) {
            super(strict);
        }

        @Override
        protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> strict) {
            return new LenientDeserializer(strict);
        }

        /** A status is only the operator's own report, so an unreadable one is dropped and then written afresh. */
        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            ObjectNode object = context.readValue(parser, ObjectNode.class);
            try {
                return readWithOrWithoutStatus(object, parser, context);
            } catch (JsonProcessingException unreadable) {
                String cause = String.valueOf(unreadable.getOriginalMessage());
                ObjectNode withoutSpec = object.deepCopy().without("spec");
                withoutSpec
                        .withObject("/metadata/annotations")
                        .put(PROBLEM_ANNOTATION, cause.substring(0, Math.min(cause.length(), MAX_PROBLEM_CHARS)));
                return readWithOrWithoutStatus(withoutSpec, parser, context);
            }
        }

        private Object readWithOrWithoutStatus(ObjectNode object, JsonParser source, DeserializationContext context)
                throws IOException {
            try {
                return read(object, source, context);
            } catch (JsonProcessingException unreadable) {
                return read(object.deepCopy().without("status"), source, context);
            }
        }

        private Object read(ObjectNode object, JsonParser source, DeserializationContext context) throws IOException {
            try (JsonParser parser = object.traverse(source.getCodec())) {
                parser.nextToken();
                return getDelegatee().deserialize(parser, context);
            }
        }
    }
}
