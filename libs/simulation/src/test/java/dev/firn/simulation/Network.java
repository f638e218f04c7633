package dev.firn.simulation;

import dev.firn.granter.store.Holder;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.WireFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Carries messages, in their wire form, between sidecars and whichever replica the Service picks. */
record Network(World world, List<SimulatedReplica> replicas) {
    /** The reply may come late, more than once, or never. */
    void send(Holder.Pod pod, Request request, Consumer<Reply> onReply) {
        Map<String, String> message = WireFormat.write(request);
        if (message.containsKey("receipt") && world.faults().strikes(Fault.ReceiptWithheld)) {
            message.remove("receipt");
        }
        carry(() -> world.random()
                .pick(replicas)
                .receive(pod, message, reply -> carry(() -> onReply.accept(WireFormat.readReply(reply)))));
    }

    private void carry(Runnable deliver) {
        Faults faults = world.faults();
        if (faults.strikes(Fault.MessageRepeated)) {
            world.scheduler().after(world.random().anyScaleUpTo(240_000), deliver);
        }
        if (faults.strikes(Fault.MessageLate)) {
            world.scheduler().after(world.random().anyScaleUpTo(240_000), deliver);
        } else if (!faults.strikes(Fault.MessageLost)) {
            world.scheduler().after(world.random().between(1, 10), deliver);
        }
    }
}
