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
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import java.util.Optional;
import java.util.OptionalDouble;

/** Replaces what production manifests name and a test lacks: a time daemon, a scrambling key and a database. */
final class StandIns {
    static final ClockHealth CLOCK_HEALTH =
            new ClockHealth(ClockHealth.State.Synchronized, OptionalDouble.of(0), "assumed in a test");

    private static final String SCRAMBLE_SECRET = "the key that firn-test scrambles with";

    private StandIns() {}

    /** With the resource's own key if the manifests hold it, and otherwise a fixed one. */
    static PublicForm form(Manifest.Resource resource, Secrets secrets) {
        EncodingSettings encoding = resource.settings().common().encoding();
        Optional<ScrambleKey> standIn = encoding.scramble()
                .filter(scramble -> !holdsKey(secrets, resource.key().namespace(), scramble))
                .map(scramble -> ScrambleKey.derive(
                        SCRAMBLE_SECRET, scramble.min(), resource.settings().maxId()));
        try {
            return standIn.isPresent()
                    ? new PublicForm(encoding.format(), encoding.prefix(), standIn)
                    : PublicForms.resolve(resource.key(), resource.settings(), secrets);
        } catch (RefusedException wrongKey) {
            throw new ManifestException(
                    resource.location() + ": " + wrongKey.refusal().detail());
        }
    }

    /** The same raw IDs, from grants that need no Secret and no row. */
    static Manifest.Resource selfContained(Manifest.Resource resource) {
        Declaration.Valid spec = resource.spec();
        return new Manifest.Resource(
                resource.file(),
                resource.key(),
                new Declaration.Valid(selfContained(spec.settings()), spec.omitsMax(), spec.omitsMaxRate()));
    }

    private static Settings selfContained(Settings settings) {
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
