package dev.firn.client;

import dev.firn.model.encoding.IdCodec;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Settings;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * A {@link Firn} that draws from a {@link LocalIssuer}. It converts IDs and throws the same exceptions as
 * {@link BufferedFirn}.
 */
final class LocalFirn implements Firn {

    private final LocalIssuer issuer;
    private final PerName<Ids> ids = new PerName<>(name -> open(name, ScramblePolicy.REFUSE));
    private final PerName<Ids> rawIds = new PerName<>(name -> open(name, ScramblePolicy.DRAW_RAW));
    private final Map<String, IdForm> forms = new ConcurrentHashMap<>();
    private volatile boolean closed;

    LocalFirn(LocalIssuer issuer) {
        this.issuer = issuer;
    }

    @Override
    public Ids ids(String name) {
        return ids.get(name);
    }

    @Override
    public Ids idsPerThread(String name) {
        return ids(name);
    }

    @Override
    public Ids rawIds(String name) {
        return rawIds.get(name);
    }

    @Override
    public Ids rawIdsPerThread(String name) {
        return rawIds(name);
    }

    @Override
    public String encode(String name, long rawId) {
        return form(name).encode(rawId);
    }

    @Override
    public long decode(String name, String publicId) {
        return form(name).decode(publicId);
    }

    @Override
    public IdParts parts(String name, long rawId) {
        return form(name).parts(rawId);
    }

    @Override
    public SidecarStatus status() {
        return issuer.status();
    }

    @Override
    public void close() {
        closed = true;
    }

    private Ids open(String name, ScramblePolicy policy) {
        Ids raw = () -> ask(() -> issuer.nextRawId(name));
        return new EncodedIds(
                new IdEncoder(() -> form(name), () -> raw, shard -> ask(() -> issuer.nextRawIdInShard(name, shard)))) {
            @Override
            public long nextLong() {
                if (policy == ScramblePolicy.REFUSE && form(name).scrambled()) {
                    throw ScramblePolicy.refusal(name);
                }
                return raw.nextLong();
            }
        };
    }

    private IdForm form(String name) {
        return ask(() -> forms.computeIfAbsent(name, this::describe));
    }

    private IdForm describe(String name) {
        Settings settings = issuer.settings(name);
        PublicForm form = issuer.form(name);
        return new IdForm(
                name,
                new IdCodec(form),
                form.scramble().isPresent(),
                settings instanceof GeneratorSettings generator ? Optional.of(generator.layout()) : Optional.empty(),
                OptionalLong.of(settings.maxId()));
    }

    private <T> T ask(Supplier<T> call) {
        if (closed) {
            throw PerName.closedError();
        }
        try {
            return call.get();
        } catch (RefusedException refused) {
            throw FirnException.of(refused.refusal());
        }
    }
}
