package dev.firn.manifests;

/** Thrown for a manifest that Firn cannot use. The message names the file, the field and the remedy. */
public final class ManifestException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public ManifestException(String message) {
        super(message);
    }
}
