package tap.query;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.TapException;

/**
 * A Clojure function, named by its var, as a function or a filter. It needs {@code
 * org.clojure:clojure} on the class path. Changing its namespace's source reruns the query.
 */
public final class ClojureOp extends ValueFunction {
  private static final long serialVersionUID = 1;

  private final String namespace;
  private final String name;
  private final List<@Nullable Object> parameters;
  private final boolean mapcat;

  /** Never read: as a field, it is part of the fingerprint of each phase that holds this. */
  @SuppressWarnings("unused")
  private final String sourceDigest;

  private transient @Nullable ClojureVar function;

  /** The function in a var. */
  public ClojureOp(String namespace, String name) {
    this(namespace, name, List.of());
  }

  /** The function in a var, with parameters that go before each row's inputs. */
  public ClojureOp(String namespace, String name, List<?> parameters) {
    this(namespace, name, parameters, false);
  }

  private ClojureOp(String namespace, String name, List<?> parameters, boolean mapcat) {
    this.namespace = namespace;
    this.name = name;
    this.parameters = new ArrayList<>(parameters);
    this.mapcat = mapcat;
    try {
      sourceDigest = function().sourceDigest();
    } catch (NoClassDefFoundError e) {
      throw TapException.declaration(
          "ClojureOp needs the dependency org.clojure:clojure on the class path");
    } catch (IllegalArgumentException e) {
      throw TapException.declaration("ClojureOp " + label() + ": " + e.getMessage());
    }
  }

  /** This function with one row for each element of the sequence that it returns. */
  public ClojureOp mapcat() {
    return new ClojureOp(namespace, name, parameters, true);
  }

  private ClojureVar function() {
    if (function == null) {
      function = new ClojureVar(namespace, name);
    }
    return function;
  }

  @Override
  protected void checkArity(int inputs, int outputs) {
    function().checkArity(parameters.size() + inputs);
  }

  @Override
  public @Nullable Object apply(Tuple inputs) {
    List<@Nullable Object> arguments = new ArrayList<>(parameters);
    arguments.addAll(inputs.toList());
    return mapcat ? function().rows(arguments) : function().value(arguments);
  }

  @Override
  String label() {
    return namespace + "/" + name;
  }
}
