package dev.firn.client;

/** Converts between one name's raw and public IDs. By default it does so locally, by the name's form. */
interface IdConverter {
    IdForm form();

    default String encode(long rawId) {
        return form().encode(rawId);
    }

    default long decode(String publicId) {
        return form().decode(publicId);
    }

    /** Closes the idle connection. The next request opens another. */
    default void disconnect() {}

    void close();
}
