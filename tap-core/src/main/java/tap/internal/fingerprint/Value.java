package tap.internal.fingerprint;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.objectweb.asm.Handle;

/** The digest of an object graph, and the code found in it. */
final class Value {
  /** A serializable lambda or method reference, the class that wrote it and what it holds. */
  record Lambda(Class<?> host, Handle body, List<?> captured) {}

  final Hash hash = new Hash();

  /** The classes of its objects, the JDK's left out. */
  final Set<Class<?>> instances = new HashSet<>();

  /** Its objects of the user's classes. */
  final List<Object> objects = new ArrayList<>();

  /** The {@code Class} objects in it. */
  final Set<Class<?>> classes = new HashSet<>();

  final List<Lambda> lambdas = new ArrayList<>();

  /** Objects that are themselves a clock or a source of randomness. */
  final List<Undeclared> undeclared = new ArrayList<>();

  /** What the digest could not see into, for people. */
  final Set<String> opaque = new TreeSet<>();

  /** The user's lambdas that are not serializable, and so do not say which they are. */
  final Set<String> opaqueLambdas = new HashSet<>();

  boolean isNull;

  /** Whether it holds more than plain data, so that the code that built it should count too. */
  boolean needsBuilder;

  /** Whether it holds an object, such as a pipe, that each stage may see differently. */
  boolean dependsOnStage;

  static String lambdaKind(String hostClass, String functionalInterface) {
    return hostClass + " " + functionalInterface;
  }
}
