package dev.firn.embedded;

import java.util.concurrent.ThreadFactory;

/** Creates threads that do not keep the JVM alive, and that inherit no thread-locals from whichever caller starts them. */
record DaemonThreads(String name) implements ThreadFactory {
    @Override
    public Thread newThread(Runnable work) {
        Thread thread = new Thread(null, work, name, 0, false);
        thread.setDaemon(true);
        return thread;
    }
}
