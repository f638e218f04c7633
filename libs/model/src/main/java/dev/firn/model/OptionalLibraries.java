package dev.firn.model;

/** Tells whether an application has a library that Firn works with but does not need. */
public final class OptionalLibraries {
    private OptionalLibraries() {}

    /** Whether {@code user} could load the class of this name. */
    public static boolean has(String className, Class<?> user) {
        try {
            Class.forName(className, false, user.getClassLoader());
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }
}
