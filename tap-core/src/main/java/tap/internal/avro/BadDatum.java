package tap.internal.avro;

import tap.type.TypeException;

/** A value that does not fit, which collects the names of the fields around it on its way out. */
final class BadDatum extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private String path = "";

  BadDatum(String problem) {
    super(problem);
  }

  private BadDatum(RuntimeException cause) {
    super(cause instanceof TypeException ? cause.getMessage() : cause.toString(), cause);
  }

  static BadDatum of(RuntimeException failure) {
    return failure instanceof BadDatum bad ? bad : new BadDatum(failure);
  }

  BadDatum in(String field) {
    if (path.length() < 200) {
      path = path.isEmpty() ? field : field + "." + path;
    }
    return this;
  }

  String describe() {
    return (path.isEmpty() ? "" : "field " + path + ": ") + getMessage();
  }
}
