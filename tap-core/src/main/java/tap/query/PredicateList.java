package tap.query;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.TapException;

/**
 * The fluent spelling of predicates, {@code .predicate(op, inputs).out(outputs)}. Each method
 * changes this object and returns it.
 *
 * @param <S> the subclass
 */
public abstract sealed class PredicateList<S> permits Subquery, PredicateMacroTemplate {
  final List<Predicate> predicates = new ArrayList<>();

  PredicateList() {}

  /** Called after each change; returns this. */
  abstract S changed();

  /** Adds a predicate. */
  public final S predicate(Predicate predicate) {
    predicates.add(predicate);
    return changed();
  }

  /** Adds a predicate with one list of fields, which {@link #out} turns into its inputs. */
  public final S predicate(Object subject, List<?> fields) {
    return predicate(new Predicate(subject, fields));
  }

  /** Adds a predicate with one list of fields, which {@link #out} turns into its inputs. */
  public final S predicate(Object subject, @Nullable Object... fields) {
    return predicate(subject, new Fields(fields));
  }

  /** Adds a lambda: a filter, or with {@link #out} a function. */
  public final <A> S predicate(Lambda.One<A> lambda, @Nullable Object a) {
    return predicate((Object) lambda, new Object[] {a});
  }

  /** Adds a lambda: a filter, or with {@link #out} a function. */
  public final <A, B> S predicate(Lambda.Two<A, B> lambda, @Nullable Object a, @Nullable Object b) {
    return predicate((Object) lambda, new Object[] {a, b});
  }

  /** Adds a lambda: a filter, or with {@link #out} a function. */
  public final <A, B, C> S predicate(
      Lambda.Three<A, B, C> lambda, @Nullable Object a, @Nullable Object b, @Nullable Object c) {
    return predicate((Object) lambda, new Object[] {a, b, c});
  }

  /** Gives the last predicate its outputs. */
  public final S out(@Nullable Object... outputs) {
    return out(new Fields(outputs));
  }

  /** Gives the last predicate its outputs. */
  public final S out(List<?> outputs) {
    int last = predicates.size() - 1;
    if (last < 0 || predicates.get(last).second != null) {
      throw TapException.declaration("out" + outputs + " must follow a predicate with no outputs");
    }
    Predicate open = predicates.get(last);
    predicates.set(last, new Predicate(open.subject, open.first, outputs, open.site));
    return changed();
  }
}
