package tap.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a predicate or a query. A string that starts with {@code ?}, {@code !} or {@code
 * !!} is a variable, {@code "_"} ignores a field, and anything else is a constant.
 */
public final class Fields extends ArrayList<@Nullable Object> {
  private static final long serialVersionUID = 1;

  /** These variables and constants. */
  public Fields(@Nullable Object... fields) {
    super(Arrays.asList(fields));
  }

  /** The variables and constants in a list. */
  public Fields(List<?> fields) {
    super(fields);
  }
}
