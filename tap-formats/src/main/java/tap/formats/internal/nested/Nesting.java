package tap.formats.internal.nested;

import java.io.Serializable;
import tap.internal.format.BadValue;
import tap.type.RecordType;

/** The limit on lists, maps and records inside each other, which keeps recursion on the stack. */
public record Nesting(int maxDepth) implements Serializable {
  public static final Nesting DEFAULT = new Nesting(250);
  private static final int HIGHEST = RecordType.MAX_DEPTH;

  public Nesting {
    if (maxDepth < 1 || maxDepth > HIGHEST) {
      throw new IllegalArgumentException(
          "maxDepth must be from 1 to " + HIGHEST + ", not " + maxDepth);
    }
  }

  public void check(int depth) throws BadValue {
    if (depth > maxDepth) {
      throw new BadValue(
          "values are nested deeper than the limit of "
              + maxDepth
              + " levels. If that is intended, raise the format's maxDepth(...)");
    }
  }
}
