package dev.firn.quarkus;

import dev.firn.client.Firn;
import dev.firn.client.FirnBuilder;
import io.quarkus.arc.DefaultBean;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.nio.file.Path;

/**
 * Produces the {@link Firn} bean. The bean is created at first use, so a test that replaces it needs no sidecar
 * address.
 */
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
        config.keyFile()
                .map(Path::of)
                .ifPresentOrElse(builder::keyFile, () -> config.key().ifPresent(builder::key));
        config.caFile().map(Path::of).ifPresent(builder::caFile);
        config.timeout().ifPresent(builder::timeout);
        return builder.connect();
    }

    public void close(@Disposes Firn firn) {
        firn.close();
    }
}
