package dev.firn.client;

import dev.firn.model.LogText;
import dev.firn.model.encoding.IdCodec;
import dev.firn.model.protocol.Shards;
import dev.firn.model.settings.Layout;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/**
 * The encoding and layout of one name's IDs. Both are frozen at the resource's first grant, so a client can cache this
 * for good.
 *
 * @param codec one from a sidecar has no scrambling key, so it converts between text and the
 *     scrambled number
 * @param layout the generator's layout, or empty for a pool
 * @param max the highest ID, if it is known
 */
record IdForm(String name, IdCodec codec, boolean scrambled, Optional<Layout> layout, OptionalLong max) {
    private static final Pattern PUBLIC_ID = Pattern.compile("[-_./0-9A-Za-z]{1,128}");

    String encode(long rawId) {

        if (!codec.covers(rawId) || isBeyondLayout(rawId)) {
            throw badRequest("The raw ID is %d. Give a whole number that %s can issue.".formatted(rawId, name));
        }
        return codec.encode(rawId);
    }

    long decode(String publicId) {
        OptionalLong rawId = PUBLIC_ID.matcher(publicId).matches() ? codec.decode(publicId) : OptionalLong.empty();
        if (rawId.isEmpty() || isBeyondLayout(rawId.getAsLong())) {
            throw badRequest("\"%s\" is not an ID of %s. Give one as it is served: %s."
                    .formatted(
                            LogText.oneLine(publicId), name, codec.form().text().describe()));
        }
        return rawId.getAsLong();
    }

    IdParts parts(long rawId) {
        Layout.Parts parts = layout.orElseThrow(
                        () -> badRequest(name + " is a pool, whose IDs have no parts. Name an IdGenerator."))
                .decode(rawId)
                .orElseThrow(
                        () -> badRequest("The ID %d does not fit the layout of %s. Check which resource it came from."
                                .formatted(rawId, name)));
        return new IdParts(parts.time(), parts.workerId(), parts.sequence(), parts.shard());
    }

    /** Returns the layout, or refuses if the resource has no shards. */
    Layout shardedLayout() {
        return layout.filter(Layout::hasShards).orElseThrow(() -> FirnException.of(Shards.unexpected(name)));
    }

    private boolean isBeyondLayout(long rawId) {
        return layout.isPresent() && rawId > max.orElseThrow();
    }

    private static FirnRefusedException badRequest(String detail) {
        return new FirnRefusedException(new Problem("BadRequest", detail));
    }
}
