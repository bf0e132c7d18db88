package tap.type;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Computes a record's key. It must give equal keys each time that it sees the same record. */
@FunctionalInterface
public interface KeyFunction<T, K extends @Nullable Object> extends Serializable {
  /** The key of a record, which may be null. */
  K apply(T record);
}
