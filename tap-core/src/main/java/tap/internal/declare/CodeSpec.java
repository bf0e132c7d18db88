package tap.internal.declare;

import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;
import tap.internal.plan.CallSite;
import tap.type.RecordType;

/** A piece of user code in a phase, which becomes an {@code R} once its types are known. */
public interface CodeSpec<R> {
  CallSite site();

  /** The simple name of the code's class, or null for a lambda or an anonymous class. */
  @Nullable String className();

  /** The records it takes, or null if its class does not say. */
  @Nullable Type input();

  /** The records it gives, or null if its class does not say. */
  @Nullable Type output();

  /**
   * Checks the code and takes its snapshot. Gives null after reporting a problem.
   *
   * @param records what a mapper or reducer writes, or what an aggregate is given
   */
  @Nullable R prepare(@Nullable RecordType<?> records, Problems problems);

  /** How messages refer to the code. */
  default String label(String role) {
    String name = className();
    return name == null ? "the " + role : role + " " + name;
  }
}
