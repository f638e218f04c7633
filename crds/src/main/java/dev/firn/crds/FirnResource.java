package dev.firn.crds;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Mark;
import dev.firn.granter.store.RecoveryRequest;
import dev.firn.granter.store.StartConfirmation;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.InvalidSpecException;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.Settings;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The base of the two resources that users declare, {@link IdGenerator} and {@link SegmentPool}. */
public abstract class FirnResource<SpecT, StatusT extends FirnStatus> extends CustomResource<SpecT, StatusT>
        implements Namespaced {
    public static final String GROUP = "firn.dev";
    public static final String VERSION = "v1alpha1";

    /** The annotation that holds the UID of the resource's ledger. */
    public static final String STAMP = "firn.dev/ledger-uid";

    /** The annotation that holds the widest {@link Mark} of the resource's ledger. */
    public static final String MARK = "firn.dev/ledger-mark";

    /** The annotation that holds a {@link RecoveryRequest}. */
    public static final String RECOVER = "firn.dev/recover";

    public static final String LABEL_SYNTAX = "^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$";
    static final String NAME_RULE = "self.metadata.name.matches('" + LABEL_SYNTAX + "')";
    static final String NAME_MESSAGE = "metadata.name must be 1 to 63 lower-case letters, digits and inner hyphens";

    private static final long serialVersionUID = 1L;

    public static Class<? extends FirnResource<?, ?>> type(Kind kind) {
        return switch (kind) {
            case IdGenerator -> IdGenerator.class;
            case SegmentPool -> SegmentPool.class;
        };
    }

    public static Resource<? extends FirnResource<?, ?>> at(KubernetesClient client, Kind kind, ResourceKey resource) {
        return client.resources(type(kind)).inNamespace(resource.namespace()).withName(resource.name());
    }

    /** Returns the spec with its defaults filled in. Throws {@link InvalidSpecException} if Firn cannot use it. */
    public abstract Settings settings(ClusterShare cluster);

    /** Works as {@link #settings}, and also records which fields the spec left out. */
    public Declaration.Valid validSpec(ClusterShare cluster) {
        return new Declaration.Valid(settings(cluster));
    }

    public ResourceKey key() {
        return new ResourceKey(getMetadata().getNamespace(), getMetadata().getName());
    }

    /**
     * Converts this object to the granter's view of it. An invalid spec becomes part of the result, and throws nothing.
     */
    public Declaration declaration(ClusterShare cluster) {
        Declaration.Spec checked;
        try {
            checked = validSpec(cluster);
        } catch (InvalidSpecException invalid) {
            checked = new Declaration.Invalid(Reason.InvalidSpec.because(requireNonNull(invalid.getMessage())));
        }
        return new Declaration(
                Kind.valueOf(getKind()),
                requireNonNullElse(getMetadata().getUid(), ""),
                requireNonNullElse(getMetadata().getResourceVersion(), ""),
                Optional.ofNullable(getMetadata().getCreationTimestamp())
                        .map(time -> Instant.parse(time).toEpochMilli())
                        .orElse(0L),
                checked,
                annotation(STAMP),
                annotation(MARK).flatMap(Mark::parse),
                new Declaration.Requests(
                        annotation(RECOVER).flatMap(RecoveryRequest::parse),
                        annotation(StartConfirmation.ANNOTATION).flatMap(StartConfirmation::parse)));
    }

    public List<StatusCondition> conditions() {
        StatusT status = getStatus();
        return status == null ? List.of() : requireNonNullElse(status.conditions(), List.of());
    }

    public Optional<StatusCondition> condition(String type) {
        return conditions().stream().filter(it -> it.type().equals(type)).findAny();
    }

    private Optional<String> annotation(String name) {
        return Optional.ofNullable(getMetadata().getAnnotations().get(name));
    }
}
