package tap.type;

import java.util.Optional;

/** Adds record types for a family of classes. Found by {@link java.util.ServiceLoader}. */
public interface TypeProvider {
  /**
   * The type of a class, or empty if it is not of this family. Asked only about classes that have a
   * superclass or an interface, and are not Java records.
   */
  Optional<RecordType<?>> typeOf(Class<?> javaClass);
}
