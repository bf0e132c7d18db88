package tap.internal.fingerprint;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Where the search of one stage's code starts.
 *
 * @param objects in a stable order: classes that will be instantiated, record classes, and
 *     serializable objects and lambdas
 * @param standIn gives what to digest in place of an object, such as a name for a pipe; it returns
 *     other objects unchanged
 */
public record Roots(List<?> objects, UnaryOperator<Object> standIn, DeclaredFiles files) {
  /** For a stage that declares no file. */
  public Roots(List<?> objects, UnaryOperator<Object> standIn) {
    this(objects, standIn, DeclaredFiles.NONE);
  }
}
