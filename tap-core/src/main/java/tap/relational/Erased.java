package tap.relational;

import org.jspecify.annotations.Nullable;

/** The one cast of generic phases, whose values are checked by a record type and may be null. */
final class Erased {
  private Erased() {}

  @SuppressWarnings({"unchecked", "NullAway", "TypeParameterUnusedInFormals"})
  static <V> V cast(@Nullable Object value) {
    return (V) value;
  }
}
