package dev.firn.cli.dev;

import dev.firn.cli.common.UserException;
import dev.firn.model.ResourceKey;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;

/**
 * The recovery that the user allowed with {@code --recover} and {@code --above}, for ledgers that may have lost
 * history.
 *
 * @param anySkip whether a safe recovery may go ahead however many IDs it skips
 * @param floors for some pools, an ID that the user knows is at least the highest ever issued
 */
record RecoveryOptions(boolean anySkip, Map<ResourceKey, Long> floors) {
    static final RecoveryOptions NONE = new RecoveryOptions(false, Map.of());

    /** Resolves the names of {@code --above}. Throws {@link UserException} for one that is not served. */
    static RecoveryOptions of(boolean anySkip, Map<String, Long> floorsByName, Map<String, ResourceKey> served) {
        Map<ResourceKey, Long> floors = new HashMap<>();
        floorsByName.forEach((name, floor) -> {
            ResourceKey resource = served.get(name);
            if (resource == null) {
                throw new UserException("--above names \"%s\", which no manifest declares: use one of %s"
                        .formatted(name, served.keySet()));
            }
            floors.merge(resource, floor, Math::max);
        });
        return new RecoveryOptions(anySkip, Map.copyOf(floors));
    }

    OptionalLong floor(ResourceKey resource) {
        Long floor = floors.get(resource);
        return floor == null ? OptionalLong.empty() : OptionalLong.of(floor);
    }
}
