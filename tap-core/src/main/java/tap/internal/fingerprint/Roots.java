package tap.internal.fingerprint;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Where the analysis of one stage's code starts.
 *
 * @param objects in a stable order: classes that will be instantiated, record classes, and
 *     serializable objects and lambdas
 * @param standIn gives what to digest in place of an object, such as a name for a pipe; it returns
 *     other objects unchanged
 * @param declared the files, folders and globs that the stage declares
 * @param parameters the values that its code may get for each key
 */
public record Roots(
    List<?> objects,
    UnaryOperator<Object> standIn,
    List<String> declared,
    Map<String, List<String>> parameters) {}
