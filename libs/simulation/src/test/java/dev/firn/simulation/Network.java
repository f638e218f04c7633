package dev.firn.simulation;

import dev.firn.granter.store.Holder;
import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.queue.Batch;
import dev.firn.issuer.queue.Caller;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Peer;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.WireFormat;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Carries messages, in their wire form, between holders and whichever replica the Service picks, and between gateways. */
record Network(World world, List<SimulatedReplica> replicas, List<SimulatedPod> pods) {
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

    /** Forwards a request for IDs. The request and the answer may each come late, more than once, or never. */
    CompletableFuture<List<DrawResult.Run>> forward(Peer peer, ResourceKey resource, int count) {
        world.faults().count(Fault.RequestForwarded);
        CompletableFuture<List<DrawResult.Run>> answer = new CompletableFuture<>();
        Caller caller = new Caller() {
            @Override
            public void receive(Batch batch) {
                carry(() -> answer.complete(batch.runs()));
            }

            @Override
            public void refuse(Refusal refusal) {
                carry(() -> answer.completeExceptionally(new RefusedException(refusal)));
            }

            @Override
            public boolean isGone() {
                return answer.isDone();
            }
        };
        carry(() -> pods.stream()
                .filter(pod -> pod.address().equals(peer.address()) && pod.resource.equals(resource))
                .findFirst()
                .ifPresentOrElse(
                        pod -> pod.receiveForwarded(peer.credential(), count, caller),
                        () -> answer.completeExceptionally(new IOException("Connection refused"))));
        return answer;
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
