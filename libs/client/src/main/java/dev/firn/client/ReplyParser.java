package dev.firn.client;

import dev.firn.client.http.Json;
import dev.firn.model.encoding.Format;
import dev.firn.model.encoding.IdCodec;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.encoding.TextForm;
import dev.firn.model.settings.Layout;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Parses and validates the bodies of the sidecar's replies. Unknown fields are ignored, since the sidecar may be newer
 * than this client.
 */
final class ReplyParser {
    /** A batch of scrambled numbers, with the first and last of the rising raw IDs that they came from. */
    record Pairs(List<Run> scrambled, long firstRawId, long lastRawId) {}

    private ReplyParser() {}

    /**
     * Parses a reply of runs. It checks that they are positive and that each is above the last, so that one reply
     * cannot repeat an ID.
     */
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

    /**
     * Parses lines that each hold a raw ID, a space and its public form. The raw IDs get the same checks as in
     * {@link #runs}.
     */
    static Pairs pairs(String body, int askedFor, IdForm form) throws ProtocolException {
        List<Run> scrambled = new ArrayList<>();
        long firstId = 0;
        long lastId = 0;
        for (String line : body.split("\n", 0)) {
            int space = line.indexOf(' ');
            long rawId =
                    Format.Decimal.read(line.substring(0, Math.max(0, space))).orElse(0);
            if (rawId <= lastId || scrambled.size() == askedFor) {
                throw new ProtocolException("its IDs do not rise, or exceed the " + askedFor + " asked for");
            }
            try {
                scrambled.add(new Run(form.decode(line.substring(space + 1)), 1, 1));
            } catch (FirnRefusedException otherForm) {
                throw new ProtocolException("an ID is not in the form that " + form.name() + " had before");
            }
            firstId = firstId == 0 ? rawId : firstId;
            lastId = rawId;
        }
        if (scrambled.isEmpty()) {
            throw new ProtocolException("it has no IDs");
        }
        return new Pairs(scrambled, firstId, lastId);
    }

    static IdForm form(String name, Json body) throws ProtocolException {
        Json layout = body.members().get("layout");
        Json max = layout == null ? body.members().get("max") : body.member("max");
        try {
            return new IdForm(
                    name,
                    new IdCodec(new PublicForm(TextForm.read(body.texts()), Optional.empty())),
                    !body.member("scrambled").text().equals("false"),
                    layout == null ? Optional.empty() : Optional.of(layout(layout)),
                    max == null ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(max.text())));
        } catch (IllegalArgumentException invalid) {
            throw new ProtocolException("its form is not valid: " + invalid.getMessage());
        }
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

    private static Layout layout(Json fields) throws ProtocolException {
        Json shardBits = fields.members().get("shardBits");
        return new Layout(
                Long.parseLong(fields.member("epochMs").text()),
                Long.parseLong(fields.member("tickMs").text()),
                Integer.parseInt(fields.member("timestampBits").text()),
                Integer.parseInt(fields.member("workerBits").text()),
                Integer.parseInt(fields.member("sequenceBits").text()),
                shardBits == null ? 0 : Integer.parseInt(shardBits.text()),
                Layout.Order.valueOf(fields.member("order").text()));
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
