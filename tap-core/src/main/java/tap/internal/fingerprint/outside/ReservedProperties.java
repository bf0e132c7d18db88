package tap.internal.fingerprint.outside;

import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import tap.internal.fingerprint.code.Names;

/**
 * The system properties that code which is not followed may read. They are told by their names,
 * since the JDK and each library keep to a namespace.
 */
public final class ReservedProperties {
  /** Stands for the JDK in place of a library's package. */
  public static final String JDK = "the JDK";

  private static final Set<String> OF_JDK =
      Names.of("java. javax. jdk. sun. com.sun. org.xml. org.w3c. line.separator");

  /**
   * What the JVM says of itself, and the settings of its threads, memory, logging and connections.
   * A phase that uses the network reruns anyway.
   */
  private static final Set<String> NO_PART_OF_ANY_ROW =
      Names.of(
          "java.awt. java.class. java.home java.io.tmpdir java.library.path java.naming. java.net."
              + " java.protocol. java.rmi. java.runtime. java.security.auth. java.security.egd"
              + " java.security.krb5. java.security.manager java.specification."
              + " java.util.concurrent. java.util.logging. java.util.prefs. java.vendor"
              + " java.version java.vm. javax.management. javax.net. javax.security. jdk.attach."
              + " jdk.console jdk.debug jdk.http jdk.instrument. jdk.internal. jdk.jar. jdk.jfr."
              + " jdk.lang. jdk.launcher. jdk.module. jdk.net. jdk.nio. jdk.reflect. jdk.tls."
              + " jdk.trace jdk.virtualThread sun.arch. sun.awt. sun.boot. sun.cds. sun.cpu."
              + " sun.desktop sun.font. sun.io. sun.java sun.jnu. sun.management. sun.misc."
              + " sun.net. sun.nio. sun.os. sun.reflect. sun.rmi. sun.security.jgss."
              + " sun.security.krb5. sun.std com.sun.jndi. com.sun.management.");

  /** The first word of a library's properties, where it is not the last word of its package. */
  private static final Map<String, String> FIRST_WORDS =
      Map.of(
          "com.google.common", "guava",
          "com.google.inject", "guice",
          "org.apache.commons", "commons",
          "org.joda", "joda",
          "org.springframework", "spring");

  private ReservedProperties() {}

  /** The properties that are set now and belong to the JDK or to a library's package, by name. */
  public static Map<String, String> of(String owner) {
    Map<String, String> found = new TreeMap<>();
    Properties all = System.getProperties();
    Set<String> prefixes = owner.equals(JDK) ? OF_JDK : prefixesOf(owner);
    for (String name : all.stringPropertyNames()) {
      String value = all.getProperty(name, "");
      if (Names.startsWithAny(name, prefixes)
          && !Names.startsWithAny(name, NO_PART_OF_ANY_ROW)
          && !(name.equals("line.separator") && value.equals("\n"))) {
        found.put(name, value);
      }
    }
    return found;
  }

  private static Set<String> prefixesOf(String library) {
    String word = library.substring(library.lastIndexOf('.') + 1);
    for (Map.Entry<String, String> other : FIRST_WORDS.entrySet()) {
      word = library.contains(other.getKey()) ? other.getValue() : word;
    }
    Set<String> prefixes = new TreeSet<>(Set.of(word + ".", word + "_"));
    prefixes.add(library + ".");
    return prefixes;
  }
}
