package dev.firn.test;

import dev.firn.granter.PublicForms;
import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Secrets;
import dev.firn.issuer.allocator.ClockHealth;
import dev.firn.manifests.Manifest;
import dev.firn.manifests.ManifestException;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.encoding.ScrambleKey;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.EncodingSettings;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Ordering;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import java.util.Optional;
import java.util.OptionalDouble;

/** Substitutes for what a production pod has and a test lacks: a time daemon, a scrambling key and a database. */
final class TestSubstitutes {
    static final ClockHealth CLOCK_HEALTH =
            new ClockHealth(ClockHealth.State.Synchronized, OptionalDouble.of(0), "assumed in a test");

    private static final String SCRAMBLE_SECRET = "the key that firn-test scrambles with";

    private TestSubstitutes() {}

    /**
     * Returns the resource's encoding. It uses the resource's own scrambling key if the manifests hold it, and
     * otherwise a fixed key.
     */
    static PublicForm form(Manifest.Resource resource, Secrets secrets) {
        EncodingSettings encoding = resource.settings().common().encoding();
        Optional<ScrambleKey> substitute = encoding.scramble()
                .filter(scramble -> !holdsKey(secrets, resource.key().namespace(), scramble))
                .map(scramble -> ScrambleKey.derive(
                        SCRAMBLE_SECRET, scramble.min(), resource.settings().maxId()));
        try {
            return substitute.isPresent()
                    ? new PublicForm(resource.settings().textForm(), substitute)
                    : PublicForms.resolve(resource.key(), resource.settings(), secrets);
        } catch (RefusedException wrongKey) {
            throw new ManifestException(
                    resource.location() + ": " + wrongKey.refusal().detail());
        }
    }

    /** Returns a copy of the resource that yields the same raw IDs, but needs no Secret and no database. */
    static Manifest.Resource withoutExternalParts(Manifest.Resource resource) {
        Declaration.Valid spec = resource.spec();
        return new Manifest.Resource(
                resource.file(),
                resource.key(),
                new Declaration.Valid(withoutExternalParts(spec.settings()), spec.omitsMax(), spec.omitsMaxRate()));
    }

    private static Settings withoutExternalParts(Settings settings) {
        if (settings instanceof PoolSettings pool) {
            return new PoolSettings(
                    pool.start(),
                    pool.max(),
                    pool.maxRate(),
                    pool.stepMin(),
                    pool.stepMax(),
                    pool.bufferDurationMs(),
                    pool.randomGaps(),
                    Optional.empty(),
                    Ordering.PerHolder,
                    pool.period(),
                    CommonSettings.DEFAULT);
        }
        GeneratorSettings generator = (GeneratorSettings) settings;
        return new GeneratorSettings(
                generator.layout(),
                generator.workers(),
                generator.above(),
                generator.leaseDurationMs(),
                generator.clock(),
                CommonSettings.DEFAULT);
    }

    private static boolean holdsKey(Secrets secrets, String namespace, EncodingSettings.Scramble scramble) {
        try {
            secrets.read(namespace, scramble.secretName(), scramble.secretKey());
            return true;
        } catch (RefusedException missing) {
            return false;
        }
    }
}
