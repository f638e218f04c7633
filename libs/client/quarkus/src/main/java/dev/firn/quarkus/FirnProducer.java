package dev.firn.quarkus;

import dev.firn.client.Firn;
import dev.firn.client.FirnBuilder;
import io.quarkus.arc.DefaultBean;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.nio.file.Path;

/** Makes the {@link Firn} bean at its first use, so that a test which replaces it needs no address. */
@Singleton
public class FirnProducer {
    @Produces
    @ApplicationScoped
    @DefaultBean
    public Firn firn(FirnConfig config) {
        FirnBuilder builder = Firn.builder();
        config.socket()
                .map(Path::of)
                .ifPresentOrElse(builder::socket, () -> config.url().ifPresent(builder::url));
        config.timeout().ifPresent(builder::timeout);
        return builder.connect();
    }

    public void close(@Disposes Firn firn) {
        firn.close();
    }
}
