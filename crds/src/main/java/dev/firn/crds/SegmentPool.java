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

@Group(FirnResource.GROUP)
@Version(FirnResource.VERSION)
@ShortNames("segpool")
@Categories("firn")
@JsonClassDescription("Counter IDs, handed to pods in ranges.")
@ValidationRule(value = FirnResource.NAME_RULE, message = FirnResource.NAME_MESSAGE)
@Column(name = "Ready", path = Column.READY + ".status")
@Column(name = "Reason", path = Column.READY + ".reason")
@Column(name = "Counter", path = ".status.counter")
@Column(name = "Used", path = ".status.used")
@Column(name = "Message", path = Column.READY + ".message", wide = true)
@Column(name = "Age", path = ".metadata.creationTimestamp", type = "date")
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
