package dev.firn.crds;

import static java.util.Objects.requireNonNullElse;

import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.EncodingSettings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields that the specs of IdGenerator and SegmentPool share. */
public interface CommonSpec {
    String ALIASES =
            "Further names, such as order_id or User.Profile: up to 128 characters of any script. They are case-sensitive.";
    String ALLOWED_NAMESPACES = "Namespaces whose pods may draw from it, besides its own.";

    @Nullable
    EncodingSpec encoding();

    @Nullable
    List<String> aliases();

    @Nullable
    List<String> allowedNamespaces();

    default CommonSettings common(ClusterShare cluster, boolean idsBeginAtOne) {
        EncodingSpec encoding = encoding();
        return new CommonSettings(
                requireNonNullElse(allowedNamespaces(), List.of()),
                requireNonNullElse(aliases(), List.of()),
                encoding == null ? EncodingSettings.PLAIN : encoding.settings(idsBeginAtOne),
                cluster);
    }
}
