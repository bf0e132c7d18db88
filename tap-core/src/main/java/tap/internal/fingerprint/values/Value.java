package tap.internal.fingerprint.values;

import java.lang.invoke.SerializedLambda;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import tap.internal.fingerprint.Hash;
import tap.internal.fingerprint.Undeclared;

/** The digest of an object graph, and the code found in it. */
public final class Value {
  /** A serializable lambda or method reference, and the class that wrote it. */
  public record Lambda(Class<?> host, SerializedLambda form) {}

  public final Hash hash = new Hash();

  /** The classes of its objects, the JDK's left out. */
  public final Set<Class<?>> instances = new LinkedHashSet<>();

  /** Its objects of followed classes. */
  public final List<Object> objects = new ArrayList<>();

  /** The {@code Class} objects in it. */
  public final Set<Class<?>> classes = new LinkedHashSet<>();

  public final List<Lambda> lambdas = new ArrayList<>();

  /** The JDBC URLs of the connections and data sources in it. */
  public final Set<String> databases = new TreeSet<>();

  /** The files and URLs that libraries' objects in it hold, and so may open. */
  public final Set<String> locations = new TreeSet<>();

  /** The names of the reflected methods and fields in it. */
  public final Set<String> members = new TreeSet<>();

  /** Objects that are themselves a clock, a source of randomness or the like. */
  public final List<Undeclared> undeclared = new ArrayList<>();

  /** What the digest could not see into, for people. */
  public final Set<String> opaque = new TreeSet<>();

  /** The followed lambdas that are not serializable, and so do not say which they are. */
  public final Set<String> opaqueLambdas = new HashSet<>();

  /** Whether the digest leaves something out, so that the code that built it must count too. */
  public boolean needsBuilder;

  /** Whether it holds a library's cache or lazy value, which fills itself out of sight. */
  public boolean fillsItself;

  /** Whether it holds an object, such as a pipe, that each stage may see differently. */
  public boolean dependsOnStage;

  /** Whether it holds a lambda or an anonymous class, which the compiler named by a number. */
  public boolean hasNumberedCode;

  /** How many objects and members the walk met. */
  public int size;

  public static String lambdaKind(String hostClass, String functionalInterface) {
    return hostClass + " " + functionalInterface;
  }
}
