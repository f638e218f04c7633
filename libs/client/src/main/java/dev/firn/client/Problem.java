package dev.firn.client;

/**
 * The reason why no ID could be given.
 *
 * @param reason one CamelCase word, for programs
 * @param detail what happened and what to do, for people
 */
public record Problem(String reason, String detail) {
    @Override
    public String toString() {
        return reason + ": " + detail;
    }
}
