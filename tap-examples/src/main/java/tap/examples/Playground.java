package tap.examples;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Small data sets to try queries on. Each is a list of rows, and so a generator. */
public final class Playground {
  private Playground() {}

  /** A person and their age. */
  public static final List<List<@Nullable Object>> AGE =
      rows(
          2, "alice", 28L, "bob", 44L, "david", 25L, "emily", 25L, "gary", 28L, "george", 30L,
          "harold", 61L, "kumar", 27L, "luanne", 39L);

  /** A person and "f" or "m". */
  public static final List<List<@Nullable Object>> GENDER =
      rows(
          2, "alice", "f", "bob", "m", "david", "m", "emily", "f", "gary", "m", "george", "m",
          "ingrid", "f", "luanne", "f");

  /** A person and someone whom they follow. */
  public static final List<List<@Nullable Object>> FOLLOWS =
      rows(
          2, "alice", "david", "alice", "bob", "alice", "emily", "bob", "david", "bob", "george",
          "bob", "luanne", "david", "alice", "david", "luanne", "emily", "alice", "emily", "bob",
          "emily", "george", "emily", "gary", "george", "gary", "harold", "bob", "luanne", "harold",
          "luanne", "gary");

  /** One sentence. */
  public static final List<List<@Nullable Object>> SENTENCE =
      rows(
          1,
          "the river runs to the sea",
          "the sea rises to the clouds",
          "the clouds rain on the river");

  private static List<List<@Nullable Object>> rows(int width, @Nullable Object... values) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int i = 0; i < values.length; i += width) {
      rows.add(Collections.unmodifiableList(Arrays.asList(values).subList(i, i + width)));
    }
    return Collections.unmodifiableList(rows);
  }
}
