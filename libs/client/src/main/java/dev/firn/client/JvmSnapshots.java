package dev.firn.client;

import dev.firn.model.OptionalLibraries;
import org.crac.Context;
import org.crac.Core;
import org.crac.Resource;

/**
 * Tells a client when the JVM is about to be saved and when it has been restored, as CRaC and AWS Lambda's SnapStart do. It
 * works through the library {@code org.crac}, which applications that use either one have.
 */
final class JvmSnapshots {
    private static final boolean HAS_CRAC = OptionalLibraries.has("org.crac.Core", JvmSnapshots.class);

    private JvmSnapshots() {}

    /** Returns an object that the caller must keep for as long as it wants to be told. */
    static Object register(Runnable beforeSnapshot, Runnable afterRestore) {
        return HAS_CRAC ? CracResource.register(beforeSnapshot, afterRestore) : new Object();
    }

    /** This class is apart, so that it is loaded only if the library is there. */
    private record CracResource(Runnable before, Runnable after) implements Resource {
        static Object register(Runnable before, Runnable after) {
            Resource resource = new CracResource(before, after);
            Core.getGlobalContext().register(resource);
            return resource;
        }

        @Override
        public void beforeCheckpoint(Context<? extends Resource> context) {
            before.run();
        }

        @Override
        public void afterRestore(Context<? extends Resource> context) {
            after.run();
        }
    }
}
