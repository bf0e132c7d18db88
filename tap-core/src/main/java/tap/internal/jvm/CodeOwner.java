package tap.internal.jvm;

import java.net.URL;
import java.security.CodeSource;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Whose code a class is. This is the one place that tells Tap's classes from the user's. */
public enum CodeOwner {
  JDK,
  TAP,
  /** A library that Tap or one of its modules calls. */
  LIBRARY,
  /** The program, and the libraries that it chose itself. */
  USER;

  private static final List<String> JDK_PACKAGES =
      List.of("java.", "javax.", "jdk.", "sun.", "com.sun.");

  /** Tap's classes are in the package {@code tap} itself, or in one of these trees under it. */
  private static final Set<String> TAP_TREES =
      Set.of(
          "internal",
          "type",
          "format",
          "spi",
          "relational",
          "query",
          "formats",
          "testing",
          "cassandra",
          "jdbc",
          "s3",
          "spark");

  private static final List<String> LIBRARY_PACKAGES =
      List.of(
          "org.apache.hadoop.",
          "org.apache.avro.",
          "org.apache.commons.",
          "org.apache.parquet.",
          "org.apache.spark.",
          "shaded.parquet.",
          "com.fasterxml.jackson.",
          "com.google.protobuf.",
          "com.github.luben.",
          "org.xerial.snappy.",
          "org.tukaani.",
          "com.datastax.",
          "software.amazon.",
          "io.netty.");

  /** The owner of a class. A test may share a package with Tap, but not its jar or folder. */
  public static CodeOwner of(Class<?> type) {
    CodeOwner byName = byName(type.getName());
    // Jars use the names javax and com.sun too, and the JDK has packages under org.
    ClassLoader loader = type.getClassLoader();
    if (loader == null || loader.equals(ClassLoader.getPlatformClassLoader())) {
      return JDK;
    } else if (byName == JDK) {
      return type.getModule().isNamed() && type.getModule().getName().startsWith("jdk.")
          ? JDK
          : LIBRARY;
    }
    return byName == TAP && !liesInTap(type) ? USER : byName;
  }

  /** The owner of the class that a stack trace names, which need not exist in this process. */
  public static CodeOwner of(StackTraceElement frame) {
    CodeOwner byName = byName(frame.getClassName());
    try {
      return byName == TAP
          ? of(Class.forName(frame.getClassName(), false, CodeOwner.class.getClassLoader()))
          : byName;
    } catch (ClassNotFoundException | LinkageError generated) {
      return byName;
    }
  }

  /** The owner as far as a binary name such as {@code tap.Pipe} tells. */
  public static CodeOwner byName(String className) {
    if (className.startsWith("tap.")) {
      int dot = className.indexOf('.', 4);
      return dot < 0 || TAP_TREES.contains(className.substring(4, dot)) ? TAP : USER;
    } else if (startsWithAny(className, JDK_PACKAGES)) {
      return JDK;
    }
    return startsWithAny(className, LIBRARY_PACKAGES) ? LIBRARY : USER;
  }

  /** Whether a class is in the core's jar, or beside the {@code package-info} of its package. */
  private static boolean liesInTap(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    if (Objects.equals(source, CodeOwner.class.getProtectionDomain().getCodeSource())) {
      return true;
    }
    String file = type.getName().substring(type.getPackageName().length() + 1) + ".class";
    URL own = type.getResource(file);
    URL marker = type.getResource("package-info.class");
    return own == null || (marker != null && folder(own).equals(folder(marker)));
  }

  private static String folder(URL file) {
    return file.toString().substring(0, file.toString().lastIndexOf('/'));
  }

  private static boolean startsWithAny(String name, List<String> prefixes) {
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}
