package tap.internal.plan;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.type.RecordType;

/** Makes a private copy of user code for each task. */
public interface Recipe<T> extends Serializable {
  T create();

  /** The user's classes and objects behind this recipe, to be fingerprinted. */
  List<Object> code();

  /** The type of the {@code out} argument, for a mapper or reducer that takes one. */
  default @Nullable RecordType<?> out() {
    return null;
  }
}
