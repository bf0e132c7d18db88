package tap.internal.avro;

import tap.type.TypeException;

/** A value that does not fit, which collects the names of the fields around it on its way out. */
final class BadValue extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private String path = "";

  BadValue(String problem) {
    super(problem);
  }

  private BadValue(RuntimeException cause) {
    super(cause instanceof TypeException ? cause.getMessage() : cause.toString(), cause);
  }

  static BadValue of(RuntimeException failure) {
    return failure instanceof BadValue bad ? bad : new BadValue(failure);
  }

  BadValue in(String field) {
    if (path.length() < 200) {
      path = path.isEmpty() ? field : field + "." + path;
    }
    return this;
  }

  String describe() {
    return (path.isEmpty() ? "" : "field " + path + ": ") + getMessage();
  }
}
