package dev.firn.model.settings;

/** Among which callers a pool's IDs rise. A constant's name is what users write in {@code spec.ordering}. */
public enum Ordering {
    /** Each holder issues from its own ranges, so IDs rise only within one holder. */
    PerHolder,
    /** One holder at a time issues, so an ID that is requested after another was returned is greater. */
    Global
}
