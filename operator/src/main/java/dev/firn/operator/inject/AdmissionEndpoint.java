package dev.firn.operator.inject;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firn.operator.cache.ClusterCache;
import dev.firn.operator.cache.ContainerBoundsCache;
import dev.firn.operator.config.OperatorConfig;
import dev.firn.operator.tls.CaManager;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionResponseBuilder;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionReview;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionReviewBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.vertx.core.Handler;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.Base64;

/** Decodes and answers AdmissionReviews. {@link PodInjector} decides what to do with the pod. */
@Singleton
public final class AdmissionEndpoint implements Handler<RoutingContext> {
    private final KubernetesSerialization serialization = new KubernetesSerialization();
    private final OperatorConfig config;
    private final CaManager caManager;
    private final ClusterCache cache;
    private final ContainerBoundsCache bounds;

    AdmissionEndpoint(OperatorConfig config, CaManager caManager, ClusterCache cache, ContainerBoundsCache bounds) {
        this.cache = cache;
        this.bounds = bounds;
        this.config = config;
        this.caManager = caManager;
    }

    @Override
    public void handle(RoutingContext context) {
        JsonNode request = serialization
                .unmarshal(context.body().asString(), JsonNode.class)
                .path("request");
        AdmissionResponseBuilder response =
                new AdmissionResponseBuilder().withUid(request.path("uid").asText());
        HolderTemplate template =
                new HolderTemplate(config, caManager.authority().certificatePem());
        String namespace = request.path("namespace").asText();
        try {
            String patch = PodInjector.patch(
                            new AdmittedPod(request.path("object")),
                            new BindingResolver(cache, namespace),
                            bounds.in(namespace),
                            template)
                    .toJson(serialization);
            response.withAllowed(true)
                    .withPatchType("JSONPatch")
                    .withPatch(Base64.getEncoder().encodeToString(patch.getBytes(UTF_8)));
        } catch (DeniedException denied) {
            response.withAllowed(false)
                    .withStatus(new StatusBuilder()
                            .withCode(400)
                            .withMessage(denied.getMessage())
                            .build());
        }
        AdmissionReview review =
                new AdmissionReviewBuilder().withResponse(response.build()).build();
        context.response().putHeader("Content-Type", "application/json").end(serialization.asJson(review));
    }
}
