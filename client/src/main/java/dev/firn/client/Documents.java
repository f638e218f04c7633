package dev.firn.client;

import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the sidecar's JSON documents. Unknown fields are passed over, since the sidecar may be newer. */
final class Documents {
    private Documents() {}

    /** Checks all that uniqueness needs of one reply: its runs are positive, and each is above the last. */
    static List<Run> runs(Json body, int askedFor) throws ProtocolException {
        List<Run> runs = new ArrayList<>();
        int left = askedFor;
        long lastId = 0;
        for (Json item : body.member("runs").members().values()) {
            Run run = run(item);
            if (run.count() > left || run.first() <= lastId) {
                throw new ProtocolException("its runs do not rise, or exceed the " + askedFor + " IDs asked for");
            }
            runs.add(run);
            left -= run.count();
            lastId = run.last();
        }
        if (runs.isEmpty()) {
            throw new ProtocolException("it has no runs");
        }
        return runs;
    }

    static long rawId(Json body) throws ProtocolException {
        try {
            return Long.parseLong(body.member("id").text());
        } catch (NumberFormatException invalid) {
            throw new ProtocolException("its id is not a number");
        }
    }

    static Problem problem(Json body) throws ProtocolException {
        return new Problem(body.member("reason").text(), body.member("detail").text());
    }

    static SidecarStatus status(Json body) throws ProtocolException {
        Map<String, SidecarStatus.Name> names = new LinkedHashMap<>();
        for (Map.Entry<String, Json> entry : body.member("names").members().entrySet()) {
            Json name = entry.getValue();
            Json problem = name.members().get("problem");
            names.put(
                    entry.getKey(),
                    new SidecarStatus.Name(
                            name.member("ready").text().equals("true"),
                            Optional.ofNullable(name.members().get("kind")).map(Json::text),
                            problem == null ? Optional.empty() : Optional.of(problem(problem))));
        }
        return new SidecarStatus(names, body.member("clock").member("health").text());
    }

    private static Run run(Json item) throws ProtocolException {
        try {
            return new Run(
                    Long.parseLong(item.member("first").text()),
                    Integer.parseInt(item.member("count").text()),
                    Long.parseLong(item.member("stride").text()));
        } catch (IllegalArgumentException invalid) {
            throw new ProtocolException("a run is not valid: " + invalid.getMessage());
        }
    }
}
