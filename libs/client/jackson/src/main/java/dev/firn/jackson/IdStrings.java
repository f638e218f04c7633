package dev.firn.jackson;

import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Converts the IDs in a value to strings. The serializers for Jackson 2 and 3 both use it. */
final class IdStrings {
    private IdStrings() {}

    static @Nullable Object of(@Nullable Object value) {
        if (value == null) {
            return null;
        } else if (value instanceof Long || value instanceof Integer || value instanceof String) {
            return value.toString();
        } else if (value instanceof long[] ids) {
            return Arrays.stream(ids).mapToObj(Long::toString).toList();
        } else if (value instanceof OptionalLong id) {
            return id.isPresent() ? Long.toString(id.getAsLong()) : null;
        } else if (value instanceof Optional<?> id) {
            return of(id.orElse(null));
        } else if (value instanceof Object[] ids) {
            return of(Arrays.asList(ids));
        } else if (value instanceof Collection<?> ids) {
            return ids.stream().map(IdStrings::of).toList();
        } else if (value instanceof Map<?, ?> ids) {
            Map<Object, @Nullable Object> strings = new LinkedHashMap<>();
            ids.forEach((key, id) -> strings.put(key, of(id)));
            return strings;
        }
        throw new IllegalArgumentException(
                "@IdAsString is on a value of type %s. Put it on a Long, or an array, collection, map or optional of them."
                        .formatted(value.getClass().getSimpleName()));
    }

    /** Whether {@code @JsonInclude} should treat the value as empty. */
    static boolean isEmpty(@Nullable Object value) {
        Object strings = of(value);
        return strings == null
                || (strings instanceof Collection<?> ids && ids.isEmpty())
                || (strings instanceof Map<?, ?> map && map.isEmpty());
    }
}
