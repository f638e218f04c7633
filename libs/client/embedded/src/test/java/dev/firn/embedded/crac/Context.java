package dev.firn.embedded.crac;

import java.util.ArrayList;
import java.util.List;

public final class Context {
    final List<Resource> resources = new ArrayList<>();

    public void register(Resource resource) {
        resources.add(resource);
    }
}
