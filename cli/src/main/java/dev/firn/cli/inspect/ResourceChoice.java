package dev.firn.cli.inspect;

import static java.util.Objects.requireNonNull;

import dev.firn.cli.common.UserException;
import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.IdCodec;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Decides which resource a command means. Each method throws {@link UserException} unless that is exactly one. */
final class ResourceChoice {
    private static final int MAX_LISTED = 16;

    private ResourceChoice() {}

    static ResourceKey byName(Map<ResourceKey, Settings> candidates, String name) {
        return only(
                candidates.keySet().stream()
                        .filter(key -> key.name().equals(name)
                                || settingsOf(key, candidates)
                                        .common()
                                        .aliases()
                                        .contains(name))
                        .toList(),
                candidates);
    }

    /** Takes the only generator or, if there is no generator, the only dated pool. */
    static ResourceKey withTime(Map<ResourceKey, Settings> candidates) {
        List<ResourceKey> generators = matching(candidates, it -> it.kind() == Kind.IdGenerator);
        return only(
                generators.isEmpty() ? matching(candidates, it -> it.period().isPresent()) : generators, candidates);
    }

    /**
     * Takes the resource that has IDs like this text. It needs no scrambling key. Nearly every number fits a pool without a period,
     * so such a pool gives way to a generator.
     */
    static ResourceKey byId(Map<ResourceKey, Settings> candidates, String text, boolean raw) {
        if (candidates.size() == 1) {
            return candidates.keySet().iterator().next();
        }
        Predicate<Settings> fits = settings -> settings.isId(
                new IdCodec(raw ? PublicForm.PLAIN : new PublicForm(settings.textForm(), Optional.empty()))
                        .decode(text)
                        .orElse(0));
        List<ResourceKey> fitting = matching(candidates, fits);
        if (fitting.isEmpty() && !candidates.isEmpty()) {
            throw new UserException(
                    "ID is \"%s\", which fits no resource: check it for typing mistakes, and check -n. The forms are:%s"
                            .formatted(
                                    text,
                                    candidates.entrySet().stream()
                                            .limit(MAX_LISTED)
                                            .map(it -> "\n  " + it.getKey() + ": "
                                                    + it.getValue().textForm().describe())
                                            .collect(Collectors.joining(
                                                    "", "", candidates.size() > MAX_LISTED ? "\n  ..." : ""))));
        }
        return only(
                matching(candidates, fits.and(it -> it.kind() == Kind.IdGenerator))
                                .isEmpty()
                        ? fitting
                        : matching(
                                candidates,
                                fits.and(it -> it.kind() == Kind.IdGenerator
                                        || it.period().isPresent())),
                candidates);
    }

    static Settings settingsOf(ResourceKey key, Map<ResourceKey, Settings> candidates) {
        return requireNonNull(candidates.get(key));
    }

    private static List<ResourceKey> matching(Map<ResourceKey, Settings> candidates, Predicate<Settings> test) {
        return candidates.entrySet().stream()
                .filter(it -> test.test(it.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private static ResourceKey only(List<ResourceKey> matches, Map<ResourceKey, Settings> candidates) {
        if (matches.size() != 1) {
            throw new UserException("%d of the resources %s fit: choose one with --resource and -n"
                    .formatted(matches.size(), matches.isEmpty() ? candidates.keySet() : matches));
        }
        return matches.get(0);
    }
}
