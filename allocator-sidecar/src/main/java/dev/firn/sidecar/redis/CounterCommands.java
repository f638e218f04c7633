package dev.firn.sidecar.redis;

import static dev.firn.sidecar.redis.Command.badRequest;

import dev.firn.issuer.queue.Batch;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.RefusedException;
import java.util.Optional;

/** Decides on what a program that keeps a counter in Redis sends besides INCR. None of it changes a counter. */
final class CounterCommands {
    private CounterCommands() {}

    /** The value of {@code SETNX name value} or {@code SET name value NX}. Any other SET is refused. */
    static long seed(Command command) {
        if (command.keyword(0).equals("SETNX")) {
            command.requireForm("SETNX name value");
        } else if (command.size() != 4 || !command.keyword(3).equals("NX")) {
            throw unchangeable(command);
        }
        try {
            return Long.parseLong(command.text(2));
        } catch (NumberFormatException notANumber) {
            throw badRequest("The value for \"%s\" is \"%s\". Give a whole number, as text."
                    .formatted(command.name(), command.text(2)));
        }
    }

    /**
     * Checks that the next ID is above the seed. A program seeds a counter with the highest ID in use, so it must not
     * draw at or below that.
     */
    static Optional<Refusal> checkSeed(long seed, Batch next) {
        if (next.codec().form().scramble().isPresent()) {
            return Optional.of(Reason.BadRequest.because(
                    "These IDs are scrambled, so they need not be above %d. Give 0.".formatted(seed)));
        }
        return next.ids().nextLong() > seed
                ? Optional.empty()
                : Optional.of(Reason.BadRequest.because(
                        "This name's IDs have not passed %d, and no command moves a counter. Set the pool's spec.start above that."
                                .formatted(seed)));
    }

    /**
     * Refuses a read of the counter. A program could take the value plus one as its own, and that may be another pod's
     * ID.
     */
    static RefusedException unreadable(Command command) {
        return badRequest(
                "Firn refuses %s, since each pod draws from its own range and there is no one current value. Use INCR name, or incrementAndGet() in Java."
                        .formatted(command.keyword(0)));
    }

    static RefusedException unchangeable(Command command) {
        return badRequest(
                "Firn refuses %s, since a counter that is set, lowered or removed could repeat IDs. Use INCR name, give RedisAtomicLong no initial value, and skip ahead with the pool's spec.start."
                        .formatted(command.keyword(0)));
    }
}
