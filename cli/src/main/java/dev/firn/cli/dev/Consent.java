package dev.firn.cli.dev;

import dev.firn.cli.UserException;
import dev.firn.model.ResourceKey;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;

/**
 * What the command line allows for ledgers that are in doubt.
 *
 * @param anySkip whether a safe recovery may go ahead however much it skips
 * @param floors for some pools, an ID that the user knows nothing has passed
 */
record Consent(boolean anySkip, Map<ResourceKey, Long> floors) {
    static final Consent NONE = new Consent(false, Map.of());

    /** Throws {@link UserException} unless each name is one that is served. */
    static Consent of(boolean anySkip, Map<String, Long> floorsByName, Map<String, ResourceKey> served) {
        Map<ResourceKey, Long> floors = new HashMap<>();
        floorsByName.forEach((name, floor) -> {
            ResourceKey resource = served.get(name);
            if (resource == null) {
                throw new UserException("--above names \"%s\", which no manifest declares: use one of %s"
                        .formatted(name, served.keySet()));
            }
            floors.merge(resource, floor, Math::max);
        });
        return new Consent(anySkip, Map.copyOf(floors));
    }

    OptionalLong floor(ResourceKey resource) {
        Long floor = floors.get(resource);
        return floor == null ? OptionalLong.empty() : OptionalLong.of(floor);
    }
}
