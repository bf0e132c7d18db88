package tap.query;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A lambda that serves as a {@link ValueFunction}: a function or, with no output, a filter. Give
 * its parameters types, as in {@code (Long age) -> age < 30}. Numbers are converted to them when
 * that is exact. What it captures must be serializable.
 */
public interface Lambda extends Serializable {
  /** A lambda of one input. */
  @FunctionalInterface
  interface One<A> extends Lambda {
    /** The value for a row. */
    @Nullable Object apply(A a) throws Exception;
  }

  /** A lambda of two inputs. */
  @FunctionalInterface
  interface Two<A, B> extends Lambda {
    /** The value for a row. */
    @Nullable Object apply(A a, B b) throws Exception;
  }

  /** A lambda of three inputs. For more, extend {@link ValueFunction}. */
  @FunctionalInterface
  interface Three<A, B, C> extends Lambda {
    /** The value for a row. */
    @Nullable Object apply(A a, B b, C c) throws Exception;
  }
}
