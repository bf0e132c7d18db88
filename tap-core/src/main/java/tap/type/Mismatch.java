package tap.type;

/** The errors for values that do not fit their type. */
final class Mismatch {
  private Mismatch() {}

  static TypeException of(Class<?> expected, Object value) {
    String name = expected.getSimpleName();
    String found = value.getClass().getName();
    if (expected.isInstance(value)) {
      return new TypeException(
          "A "
              + found
              + " stands where "
              + name
              + " is declared, and would come back as a plain "
              + name
              + ". Declare the subclass or Object there, or make "
              + name
              + " sealed");
    }
    return new TypeException("Expected a " + name + ", but found a " + found);
  }

  static TypeException immutable(Class<?> type) {
    return new TypeException(
        type.getSimpleName() + " is immutable: build a new one instead of filling one in");
  }

  static TypeException tooDeep(RecordType<?> type) {
    return new TypeException(
        "A value of "
            + type
            + " is nested too deeply or contains itself."
            + " Mark the field that points back as transient, or store an id in it");
  }
}
