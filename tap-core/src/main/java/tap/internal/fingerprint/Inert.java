package tap.internal.fingerprint;

import java.io.PrintStream;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;

/** Loggers and the like: types of the JDK and libraries whose state is no part of any result. */
final class Inert {
  private static final String CONCURRENT = "java.util.concurrent.";

  private Inert() {}

  static boolean is(Class<?> type) {
    String name = type.getName();
    return isLogging(type)
        || ClassLoader.class.isAssignableFrom(type)
        || Thread.class.isAssignableFrom(type)
        || PrintStream.class.isAssignableFrom(type)
        || Executor.class.isAssignableFrom(type)
        || Lock.class.isAssignableFrom(type)
        || ReadWriteLock.class.isAssignableFrom(type)
        || type == StackTraceElement.class
        || name.equals(CONCURRENT + "CountDownLatch")
        || name.equals(CONCURRENT + "CyclicBarrier")
        || name.equals(CONCURRENT + "Semaphore");
  }

  static boolean isLogging(Class<?> type) {
    String name = type.getName();
    return name.endsWith("Logger")
        || name.endsWith("LoggerAdapter")
        || name.startsWith("java.util.logging.")
        || name.startsWith("org.slf4j.")
        || name.startsWith("org.apache.commons.logging.")
        || name.startsWith("org.apache.logging.")
        || name.startsWith("org.apache.log4j.");
  }
}
