package dev.firn.client.http;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * The replicas of one server: each IP address of each of its addresses. New connections go to one of them until it fails, and
 * then to the next. Thread-safe.
 */
public final class Endpoint {
    private static final long CONNECT_TIMEOUT_NS = 2_000_000_000L;

    /** A connection, and the choice of replica that it was made under. */
    record Opened(Connection connection, Address address, int choice) {}

    private record Replica(Address address, SocketAddress socket) {}

    private final List<Address> addresses;

    /** Selects a replica, modulo their number. It starts at random, so that clients spread over them. */
    private final AtomicInteger choice =
            new AtomicInteger(ThreadLocalRandom.current().nextInt());

    public Endpoint(List<Address> addresses) {
        this.addresses = List.copyOf(addresses);
    }

    /** Returns a TLS context that trusts what the factory does, and presents no certificate. */
    public static SSLContext tlsTrusting(TrustManagerFactory trust) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(new KeyManager[0], trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException everyJdkHasIt) {
            throw new IllegalStateException(everyJdkHasIt);
        }
    }

    /** Connects to the chosen replica, or else to each of the others in turn. */
    Opened open(long deadlineNs) throws IOException {
        List<Replica> replicas = resolve();
        int first = choice.get();
        for (int tried = 0; ; tried++) {
            Replica replica = replicas.get(Math.floorMod(first + tried, replicas.size()));

            try {
                return new Opened(connect(replica, deadlineNs), replica.address, first + tried);
            } catch (IOException unreachable) {
                moveOnFrom(first + tried);
                if (tried + 1 == replicas.size() || deadlineNs - System.nanoTime() <= 0) {
                    throw unreachable;
                }
            }
        }
    }

    /** Makes later connections go to the next replica, unless another connection's failure has done so already. */
    void moveOnFrom(int failedChoice) {
        choice.compareAndSet(failedChoice, failedChoice + 1);
    }

    @Override
    public String toString() {
        return addresses.stream().map(Address::toString).collect(joining(","));
    }

    /** Lists the replicas in a stable order, since DNS may shuffle them. It fails only if no name resolves. */
    private List<Replica> resolve() throws UnknownHostException {
        List<Replica> replicas = new ArrayList<>();
        UnknownHostException failure = null;
        for (Address address : addresses) {
            try {
                address.resolve().stream()
                        .sorted(Comparator.comparing(SocketAddress::toString))
                        .forEach(socket -> replicas.add(new Replica(address, socket)));
            } catch (UnknownHostException unknown) {
                failure = unknown;
            }
        }
        if (failure != null && replicas.isEmpty()) {
            throw failure;
        }
        return replicas;
    }

    private static Connection connect(Replica replica, long deadlineNs) throws IOException {
        long connectDeadlineNs = System.nanoTime() + Math.min(CONNECT_TIMEOUT_NS, deadlineNs - System.nanoTime());
        return replica.address instanceof Address.Tcp tcp && tcp.tls().isPresent()
                ? TlsConnection.open(
                        (InetSocketAddress) replica.socket,
                        tcp.host(),
                        tcp.tls().get().getSocketFactory(),
                        connectDeadlineNs,
                        deadlineNs)
                : PlainConnection.open(replica.socket, connectDeadlineNs);
    }
}
