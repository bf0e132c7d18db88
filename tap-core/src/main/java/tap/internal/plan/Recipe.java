package tap.internal.plan;

import java.io.Serializable;
import java.util.List;

/** Makes a private copy of user code for each task. */
public interface Recipe<T> extends Serializable {
  T create();

  /** The user's classes and objects behind this recipe, to be fingerprinted. */
  List<Object> code();
}
