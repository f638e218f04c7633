package dev.firn.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import dev.firn.granter.store.Declaration;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.PoolSettings;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

/** The custom resource for counter IDs. */
@Group(FirnResource.GROUP)
@Version(FirnResource.VERSION)
@ShortNames("segpool")
@Categories("firn")
@JsonClassDescription("Counter IDs, handed to pods in ranges.")
@ValidationRule(value = FirnResource.NAME_RULE, message = FirnResource.NAME_MESSAGE)
@KubectlColumn(name = "Ready", path = KubectlColumn.READY + ".status")
@KubectlColumn(name = "Reason", path = KubectlColumn.READY + ".reason")
@KubectlColumn(name = "Counter", path = ".status.counter")
@KubectlColumn(name = "Used", path = ".status.used")
@KubectlColumn(name = "Message", path = KubectlColumn.READY + ".message", wide = true)
@KubectlColumn(name = "Age", path = ".metadata.creationTimestamp", type = "date")
public final class SegmentPool extends FirnResource<SegmentPoolSpec, SegmentPoolStatus> {
    private static final long serialVersionUID = 1L;

    @Override
    public PoolSettings settings(ClusterShare cluster) {
        return requireNonNullElse(getSpec(), SegmentPoolSpec.EMPTY).settings(cluster);
    }

    @Override
    public Declaration.Valid validSpec(ClusterShare cluster) {
        return SegmentPoolSpec.validate(getSpec(), cluster);
    }
}
