package tap.query.op;

import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tap.query.Tuple;
import tap.query.ValueFunction;

/** One row whose outputs are the successive matches in a text. With no match they are null. */
public final class ReParse extends ValueFunction {
  private static final long serialVersionUID = 1;

  private final Pattern pattern;

  /** Finds a pattern. */
  public ReParse(Pattern pattern) {
    this.pattern = pattern;
  }

  @Override
  protected void checkArity(int inputs, int outputs) {
    takes(inputs == 1, "1 input");
  }

  @Override
  public @Nullable Object apply(Tuple inputs) {
    String text = inputs.getString(0);
    if (text == null) {
      return null;
    }
    Object[] matches = pattern.matcher(text).results().map(MatchResult::group).toArray();
    return matches.length == 0 ? null : new Tuple(matches);
  }
}
