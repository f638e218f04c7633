package dev.firn.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.GeneratorSettings;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

/** The custom resource for snowflake IDs. */
@Group(FirnResource.GROUP)
@Version(FirnResource.VERSION)
@ShortNames("idgen")
@Categories("firn")
@JsonClassDescription("Snowflake IDs: a time, a workerId leased to one pod, and a sequence.")
@ValidationRule(value = FirnResource.NAME_RULE, message = FirnResource.NAME_MESSAGE)
@KubectlColumn(name = "Ready", path = KubectlColumn.READY + ".status")
@KubectlColumn(name = "Reason", path = KubectlColumn.READY + ".reason")
@KubectlColumn(name = "Workers", path = ".status.workers")
@KubectlColumn(name = "Ends", path = ".status.layoutEndsAt")
@KubectlColumn(name = "Message", path = KubectlColumn.READY + ".message", wide = true)
@KubectlColumn(name = "Age", path = ".metadata.creationTimestamp", type = "date")
public final class IdGenerator extends FirnResource<IdGeneratorSpec, IdGeneratorStatus> {
    private static final long serialVersionUID = 1L;

    @Override
    public GeneratorSettings settings(ClusterShare cluster) {
        return requireNonNullElse(getSpec(), IdGeneratorSpec.EMPTY).settings(cluster);
    }
}
