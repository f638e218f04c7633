package dev.firn.issuer.clock;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.Set;

/** Linux's {@code adjtimex(2)}, read-only. The foreign function API is newer than JDK 17, hence the reflection. */
final class Adjtimex {
    private static final int FIRST_JDK = 22;
    private static final Set<String> ARCHITECTURES = Set.of("amd64", "aarch64", "ppc64le", "s390x", "riscv64");

    // struct timex on 64-bit Linux.
    private static final int STRUCT_BYTES = 208;
    private static final int MAX_ERROR_AT = 24;
    private static final int STATUS_AT = 40;

    private static final int STA_UNSYNC = 0x40;
    private static final int TIME_ERROR = 5;

    record Reading(int state, int status, long maxErrorUs) {
        boolean isSynchronized() {
            return state != TIME_ERROR && (status & STA_UNSYNC) == 0;
        }
    }

    private final MethodHandle call;
    private final ByteBuffer struct;

    private Adjtimex(MethodHandle call, ByteBuffer struct) {
        this.call = call;
        this.struct = struct;
    }

    static Adjtimex link() throws IOException {
        if (Runtime.version().feature() < FIRST_JDK
                || !System.getProperty("os.name").equals("Linux")
                || !ARCHITECTURES.contains(System.getProperty("os.arch"))) {
            throw new IOException("asking the kernel needs 64-bit Linux and JDK " + FIRST_JDK + " or newer");
        }
        try {
            ByteBuffer struct = ByteBuffer.allocateDirect(STRUCT_BYTES).order(ByteOrder.nativeOrder());
            Object pointer =
                    foreign("MemorySegment").getMethod("ofBuffer", Buffer.class).invoke(null, struct);
            return new Adjtimex(downcall().bindTo(pointer), struct);
        } catch (ReflectiveOperationException failure) {
            throw new IOException("cannot link adjtimex: " + requireNonNullElse(failure.getCause(), failure), failure);
        }
    }

    Reading read() throws IOException {
        // The struct is all zero, so its modes are 0 and the call changes nothing.
        struct.put(0, new byte[STRUCT_BYTES]);
        int state;
        try {
            state = (int) call.invokeExact();
        } catch (Throwable failure) {
            throw new IOException("adjtimex failed: " + failure, failure);
        }
        if (state < 0) {
            throw new IOException("the container runtime does not allow adjtimex");
        }
        return new Reading(state, struct.getInt(STATUS_AT), struct.getLong(MAX_ERROR_AT));
    }

    /** {@code int adjtimex(struct timex *)} from the C library. */
    private static MethodHandle downcall() throws ReflectiveOperationException {
        Object linker = foreign("Linker").getMethod("nativeLinker").invoke(null);
        Object library = foreign("Linker").getMethod("defaultLookup").invoke(linker);
        Optional<?> symbol = (Optional<?>)
                foreign("SymbolLookup").getMethod("find", String.class).invoke(library, "adjtimex");
        Object parameters = Array.newInstance(foreign("MemoryLayout"), 1);
        Array.set(parameters, 0, foreign("ValueLayout").getField("ADDRESS").get(null));
        Object signature = foreign("FunctionDescriptor")
                .getMethod("of", foreign("MemoryLayout"), parameters.getClass())
                .invoke(null, foreign("ValueLayout").getField("JAVA_INT").get(null), parameters);
        Object noOptions = Array.newInstance(foreign("Linker$Option"), 0);
        return (MethodHandle) foreign("Linker")
                .getMethod(
                        "downcallHandle", foreign("MemorySegment"), foreign("FunctionDescriptor"), noOptions.getClass())
                .invoke(
                        linker,
                        symbol.orElseThrow(() -> new NoSuchMethodException("not in the C library")),
                        signature,
                        noOptions);
    }

    private static Class<?> foreign(String name) throws ClassNotFoundException {
        return Class.forName("java.lang.foreign." + name);
    }
}
