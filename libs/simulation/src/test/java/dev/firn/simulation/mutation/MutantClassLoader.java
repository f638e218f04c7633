package dev.firn.simulation.mutation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.simulation.Simulation;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Loads a private copy of the libraries and their tests, with one mutant compiled into it. */
final class MutantClassLoader extends ClassLoader {
    private static final String ROOT = "dev.firn.";
    private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
    private static final StandardJavaFileManager FILES = COMPILER.getStandardFileManager(null, null, UTF_8);

    private final Mutant mutant;
    private final Map<String, ByteArrayOutputStream> mutated = new HashMap<>();

    MutantClassLoader(Mutant mutant) {
        super(MutantClassLoader.class.getClassLoader());
        this.mutant = mutant;
        Mutator.LIBRARIES.apply(mutant.excerpts()).forEach(this::compile);
    }

    /** The message of the breach that the simulation finds with this seed. */
    Optional<String> simulate(long seed) throws ReflectiveOperationException {
        Method run = loadClass(Simulation.class.getName()).getMethod("breach", long.class, boolean.class);
        return ((Optional<?>) run.invoke(null, seed, mutant.showsAfterHealing())).map(String.class::cast);
    }

    /** The message with which this test fails. */
    Optional<String> runTest(Method test) throws ReflectiveOperationException {
        Class<?> type = loadClass(test.getDeclaringClass().getName());
        Constructor<?> constructor = type.getDeclaredConstructor();
        Method method = type.getDeclaredMethod(test.getName());
        constructor.setAccessible(true);
        method.setAccessible(true);
        try {
            method.invoke(constructor.newInstance());
            return Optional.empty();
        } catch (InvocationTargetException thrown) {
            return Optional.of(String.valueOf(thrown.getCause().getMessage()).strip());
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith(ROOT)) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            byte[] bytes = mutated.containsKey(name) ? mutated.get(name).toByteArray() : unchanged(name);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    private byte[] unchanged(String name) throws ClassNotFoundException {
        try (InputStream in = getParent().getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (in == null) {
                throw new ClassNotFoundException(name);
            }
            return in.readAllBytes();
        } catch (IOException unreadable) {
            throw new ClassNotFoundException(name, unreadable);
        }
    }

    private void compile(Path path, String source) {
        JavaFileObject input = new SimpleJavaFileObject(path.toUri(), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return source;
            }
        };
        JavaFileManager inMemory = new ForwardingJavaFileManager<>(FILES) {
            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
                return new SimpleJavaFileObject(URI.create("memory:///" + className), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return mutated.computeIfAbsent(className, key -> new ByteArrayOutputStream());
                    }
                };
            }
        };
        StringWriter messages = new StringWriter();
        if (!COMPILER.getTask(messages, inMemory, null, List.of("-proc:none"), null, List.of(input))
                .call()) {
            throw new IllegalStateException("The mutated source does not compile:\n" + messages);
        }
    }
}
