package tap.internal.type;

import tap.type.RecordType;
import tap.type.TypeException;

/** The errors for values that do not fit their type. */
public final class Mismatch {
  private Mismatch() {}

  public static TypeException of(Class<?> expected, Object value) {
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

  static String ofText(String text, RecordType<?> type) {
    String shown = text.length() > 60 ? text.substring(0, 60) + "..." : text;
    return "\"" + shown + "\" is not a " + type;
  }

  public static TypeException immutable(Class<?> type) {
    return new TypeException(
        type.getSimpleName() + " is immutable: build a new one instead of filling one in");
  }

  public static TypeException tooDeep(RecordType<?> type) {
    return new TypeException(
        "A value of "
            + type
            + " is nested too deeply or contains itself."
            + " Mark the field that points back as transient, or store an id in it");
  }
}
