package tap.internal.plan;

import java.io.Serializable;
import java.security.CodeSource;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The line of the user's source that declared something. */
public record CallSite(String file, int line) implements Serializable {
  private static final Set<String> OWN_PACKAGES =
      Set.of("tap", "tap.relational", "tap.query", "tap.query.op");
  // Classes in Tap's other jars that make pipes on the user's behalf.
  private static final Set<String> OWN_ELSEWHERE =
      Set.of("tap.cassandra.CassandraTable", "tap.cassandra.CassandraTap");
  private static final List<String> PLATFORM = List.of("java.", "jdk.", "sun.");
  private static final StackWalker WALKER =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  /** The nearest caller that is neither Tap nor the JDK. */
  public static CallSite here() {
    return WALKER
        .walk(frames -> frames.filter(frame -> isUsers(frame.getDeclaringClass())).findFirst())
        .map(
            frame ->
                new CallSite(
                    Objects.requireNonNullElse(frame.getFileName(), frame.getClassName()),
                    frame.getLineNumber()))
        .orElse(new CallSite("unknown source", 0));
  }

  private static boolean isUsers(Class<?> type) {
    String name = type.getPackageName();
    for (String prefix : PLATFORM) {
      if (name.startsWith(prefix)) {
        return false;
      }
    }
    if (OWN_ELSEWHERE.contains(type.getName())) {
      return false;
    }
    boolean ownName = OWN_PACKAGES.contains(name) || name.startsWith("tap.internal.");
    CodeSource own = CallSite.class.getProtectionDomain().getCodeSource();
    return !ownName || !Objects.equals(own, type.getProtectionDomain().getCodeSource());
  }

  @Override
  public String toString() {
    return line > 0 ? file + ":" + line : file;
  }
}
