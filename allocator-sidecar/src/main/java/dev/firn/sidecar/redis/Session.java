package dev.firn.sidecar.redis;

import static dev.firn.sidecar.redis.Command.badRequest;

import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.queue.Batch;
import dev.firn.issuer.queue.Caller;
import dev.firn.issuer.queue.RequestQueue;
import dev.firn.model.encoding.IdCodec;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.RefusedException;
import dev.firn.sidecar.access.Access;
import dev.firn.sidecar.net.HeapReservation;
import java.net.ProtocolException;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** Turns one client's commands into replies, in order. */
final class Session {
    static final String BATCH = "IDS name count";

    private final Access access;
    private final CommandCache commandCache;
    private final HeapReservation batchHeap = HeapReservation.forBatch();
    private final CommandBuffer commands;
    private final ReplyBuffer replies;
    private final Runnable onReply;
    private final ConnectionCommands connectionCommands;
    private boolean waiting;
    private boolean ended;

    /**
     * {@code onReply} runs when a waiting command has been answered, which may be after {@link #answer} has returned.
     */
    Session(RedisContext shared, Access access, CommandBuffer commands, ReplyBuffer replies, Runnable onReply) {
        this.access = access;
        this.connectionCommands = new ConnectionCommands(access);
        this.commandCache = shared.commandCaches().get();

        this.commands = commands;
        this.replies = replies;
        this.onReply = onReply;
    }

    /** Answers all that it can. Returns true if it stopped for want of room for replies. */
    boolean answer() {
        while (replies.roomInIds() > 0) {
            batchHeap.release();
            if (waiting || ended) {
                return false;
            }
            // A name may have left the key since its command was cached, or have changed its meaning under firn dev.
            CommandCache.Known draw = commandCache.nextIn(commands);
            if (draw != null && draw.queue().equals(access.known(draw.name()))) {
                drawForRepeats(draw.command(), draw.queue());
            } else if (!answerParsed()) {
                return false;
            }
        }
        return true;
    }

    /** Ends the session for good, once its connection has closed. */
    void close() {
        end();
        access.close();
    }

    /** Ends the session, which then answers no further command. */
    private void end() {
        ended = true;
        batchHeap.release();
    }

    boolean hasEnded() {
        return ended;
    }

    /** Answers a run of identical commands in a pipeline with one draw. */
    private void drawForRepeats(Command command, RequestQueue queue) {
        int repeats = commands.repeatsOf(command, replies.roomInIds());
        DrawResult.Run run = access.drawAtOnce(queue, repeats, OptionalLong.empty());
        if (run == null) {
            commands.skip(command, 1);
            // Under global order each request may cost a round trip to another replica, so the repeats share one.
            submit(queue, queue.isGloballyOrdered() ? repeats : 1, batch -> {
                commands.skip(command, batch.size() - 1);
                batch.ids().forEachRemaining((long id) -> addId(id, batch.codec()));
            });
            return;
        }
        commands.skip(command, run.count());
        for (int i = 0; i < run.count(); i++) {
            addId(run.first() + i * run.stride(), queue.codec());
        }
    }

    /** Parses and answers one command. Returns false if no whole command has arrived. */
    private boolean answerParsed() {
        try {
            Command command = commands.peek();
            if (command != null) {
                execute(command);
            }
            return command != null;
        } catch (ProtocolException malformed) {
            // There is no telling where the next command starts.
            replies.add(Resp.error(Reason.BadRequest.because(String.valueOf(malformed.getMessage()))));
            end();
            return true;
        }
    }

    private void execute(Command command) {
        connectionCommands.beAnonymousUntilAuth();
        try {
            switch (command.keyword(0)) {
                case "INCR", "INCRBY" -> {
                    OptionalLong shard = requireOne(command);
                    queueFor(command).ifPresent(queue -> drawOne(command, queue, shard));
                    return;
                }
                case "IDS" -> {
                    OptionalLong shard = command.requireFormAndReadShard(BATCH);
                    int count = count(command.text(2));
                    Optional<RequestQueue> queue = queueFor(command);
                    if (queue.isEmpty()) {
                        return;
                    }
                    submit(queue.get(), count, shard, this::addBatch);
                }
                case "SETNX", "SET", "EXISTS" -> {
                    if (!answerThatItExists(command)) {
                        return;
                    }
                }
                case "GET", "MGET", "WATCH" -> throw CounterCommands.unreadable(command);
                case "DECR",
                        "DECRBY",
                        "GETSET",
                        "SETEX",
                        "DEL",
                        "UNLINK",
                        "RENAME",
                        "EXPIRE",
                        "PEXPIRE",
                        "EXPIREAT",
                        "PEXPIREAT" -> throw CounterCommands.unchangeable(command);
                case "QUIT" -> {
                    replies.add(Resp.status("OK"));
                    end();
                }
                default -> replies.add(connectionCommands.answer(command));
            }
        } catch (RefusedException refused) {
            replies.add(Resp.error(refused.refusal()));
        }
        commands.skip(command, 1);
    }

    /** Answers INCR. A command with a shard is not cached, since the next one is likely to have another. */
    private void drawOne(Command command, RequestQueue queue, OptionalLong shard) {
        if (shard.isEmpty()) {
            // The command stays in the buffer, and is answered from the cache in the next step.
            commandCache.add(command, queue);
            return;
        }
        commands.skip(command, 1);
        DrawResult.Run run = access.drawAtOnce(queue, 1, shard);
        if (run != null) {
            addId(run.first(), queue.codec());
        } else {
            submit(queue, 1, shard, batch -> addId(batch.ids().nextLong(), batch.codec()));
        }
    }

    /** Answers as Redis does for a key that exists, which every name is. Returns false while the name is looked up. */
    private boolean answerThatItExists(Command command) {
        boolean asks = command.keyword(0).equals("EXISTS");
        if (asks) {
            command.requireForm("EXISTS name");
        }
        long seed = asks ? 0 : CounterCommands.seed(command);
        byte[] reply = command.keyword(0).equals("SET") ? connectionCommands.nil() : Resp.integer(asks ? 1 : 0);
        Optional<RequestQueue> queue = queueFor(command);
        if (queue.isEmpty()) {
            return false;
        }
        if (seed <= 0) {
            replies.add(reply);
        } else {
            submit(
                    queue.get(),
                    1,
                    next -> replies.add(CounterCommands.checkSeed(seed, next)
                            .map(Resp::error)
                            .orElse(reply)));
        }
        return true;
    }

    /**
     * Returns the queue of the command's name, or empty while that is looked up. The command is then run again, or
     * refused.
     */
    private Optional<RequestQueue> queueFor(Command command) {
        RequestQueue known = access.known(command.name());
        if (known == null) {
            waiting = true;
            access.find(command.name(), found -> resume(), refusal -> {
                commands.skip(command, 1);
                replies.add(Resp.error(refusal));
                resume();
            });
        }
        return Optional.ofNullable(known);
    }

    /** Accepts INCR, and INCRBY with 1, which is what some clients' own incr() sends. Returns the shard, if any. */
    private static OptionalLong requireOne(Command command) {
        boolean hasAmount = command.keyword(0).equals("INCRBY");
        OptionalLong shard = command.requireFormAndReadShard(hasAmount ? "INCRBY name 1" : "INCR name");
        if (hasAmount && !command.text(2).equals("1")) {
            throw badRequest("INCRBY takes only 1, since IDs are not consecutive. For several, use " + BATCH + ".");
        }
        return shard;
    }

    private static int count(String text) {
        return Batch.parseCount(text)
                .orElseThrow(() -> badRequest(
                        "The count is \"%s\". Give a whole number from 1 to %d.".formatted(text, Batch.MAX_IDS)));
    }

    /**
     * Adds a batch. Its heap stays reserved until there is room for replies again, which is when it has been written
     * out.
     */
    private void addBatch(Batch batch) {
        if (batchHeap.growTo(Batch.heapBytes(batch.runs()), access.heap())) {
            replies.add(batch);
        } else {
            replies.add(Resp.error(Batch.NO_ROOM));
        }
    }

    private void addId(long raw, IdCodec codec) {
        if (connectionCommands.roundsIntegers() || !codec.isNumber()) {
            replies.addPublic(raw, codec);
        } else {
            replies.addInteger(codec.scramble(raw));
        }
    }

    private void submit(RequestQueue queue, int count, Consumer<Batch> reply) {
        submit(queue, count, OptionalLong.empty(), reply);
    }

    private void submit(RequestQueue queue, int count, OptionalLong shard, Consumer<Batch> reply) {
        waiting = true;
        access.submit(queue, count, new Caller() {
            @Override
            public void receive(Batch batch) {
                reply.accept(batch);
                resume();
            }

            @Override
            public void refuse(Refusal refusal) {
                replies.add(Resp.error(refusal));
                resume();
            }

            @Override
            public boolean isGone() {
                return ended;
            }

            @Override
            public OptionalLong shard() {
                return shard;
            }
        });
    }

    private void resume() {
        waiting = false;
        onReply.run();
    }
}
