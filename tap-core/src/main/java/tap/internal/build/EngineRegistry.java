package tap.internal.build;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import tap.internal.exec.EngineProvider;
import tap.internal.exec.local.LocalEngineProvider;

/** The engines on the class path. */
public final class EngineRegistry {
  private static final List<EngineProvider> ALL = load();
  private static boolean prepared;

  private EngineRegistry() {}

  /** The embedded engine comes first, and is there even if a fat jar has lost its service files. */
  private static List<EngineProvider> load() {
    List<EngineProvider> all = new ArrayList<>();
    all.add(new LocalEngineProvider());
    for (EngineProvider provider :
        ServiceLoader.load(EngineProvider.class, EngineRegistry.class.getClassLoader())) {
      all.add(provider);
    }
    return all;
  }

  /**
   * The engine of a name.
   *
   * @throws IllegalArgumentException if there is none
   */
  public static EngineProvider named(String name) {
    List<String> names = new ArrayList<>();
    for (EngineProvider provider : ALL) {
      if (provider.name().equals(name)) {
        return provider;
      }
      names.add(provider.name());
    }
    throw new IllegalArgumentException(
        ("there is no engine \"%s\". Use %s, or add the engine's module, such as tap:tap-spark. A fat"
                + " jar must merge the files in META-INF/services")
            .formatted(name, String.join(" or ", names)));
  }

  /** The engine whose command started this process, else the embedded one. */
  public static EngineProvider ofProcess() {
    for (EngineProvider provider : ALL) {
      if (provider.launcher().isPresent()) {
        return provider;
      }
    }
    return ALL.get(0);
  }

  /** Lets a program that a cluster's command started have its own libraries, as far as is safe. */
  public static void prepareProgram() {
    synchronized (ALL) {
      if (prepared) {
        return;
      }
      prepared = true;
    }
    Optional<EngineProvider.Launcher> launcher = ofProcess().launcher();
    if (launcher.isPresent()) {
      launcher.get().prepareProgram();
      explainUncaughtClash(Thread.currentThread());
    }
  }

  /** A clash may also end main outside any run, as when a generated class is initialized. */
  private static void explainUncaughtClash(Thread main) {
    Thread.UncaughtExceptionHandler usual = main.getUncaughtExceptionHandler();
    main.setUncaughtExceptionHandler(
        (thread, failure) -> {
          usual.uncaughtException(thread, failure);
          String remedy = remedyFor(failure);
          if (!remedy.isEmpty() && !String.valueOf(failure.getMessage()).contains(remedy)) {
            System.err.println(remedy);
          }
        });
  }

  /** What to do about a failure that may come from a cluster's library; else an empty text. */
  public static String remedyFor(Throwable failure) {
    Throwable cause = failure;
    for (int depth = 0; cause != null && depth < 16; depth++, cause = cause.getCause()) {
      // A class's own initializer may fail for any reason, but Protobuf's check is a clash.
      if ((cause instanceof LinkageError && !(cause instanceof ExceptionInInitializerError))
          || cause.getClass().getSimpleName().equals("ProtobufRuntimeVersionException")) {
        return ofProcess().launcher().map(EngineProvider.Launcher::remedy).orElse("");
      }
    }
    return "";
  }
}
