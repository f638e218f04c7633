package dev.firn.model.settings;

public enum Kind {
    IdGenerator,
    SegmentPool
}
