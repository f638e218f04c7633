package dev.firn.model.settings;

/** The two kinds of resource, named as in Kubernetes. */
public enum Kind {
    IdGenerator,
    SegmentPool
}
