package dev.firn.core.settings;

public enum Kind {
    IdGenerator,
    SegmentPool
}
