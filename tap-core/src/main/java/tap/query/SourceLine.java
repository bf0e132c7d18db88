package tap.query;

import java.security.CodeSource;
import java.util.Objects;

/** A line of the user's program. It is for messages: a phase's code must never hold one. */
record SourceLine(Class<?> owner, String file, int line) {
  private static final StackWalker WALKER =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  /** The nearest caller outside this package and the JDK. */
  static SourceLine here() {
    return WALKER
        .walk(frames -> frames.filter(frame -> isUsers(frame.getDeclaringClass())).findFirst())
        .map(
            frame ->
                new SourceLine(
                    frame.getDeclaringClass().getNestHost(),
                    Objects.requireNonNullElse(frame.getFileName(), frame.getClassName()),
                    frame.getLineNumber()))
        .orElse(new SourceLine(SourceLine.class, "unknown source", 0));
  }

  private static boolean isUsers(Class<?> type) {
    String name = type.getPackageName();
    CodeSource own = SourceLine.class.getProtectionDomain().getCodeSource();
    if (name.equals("tap.query")) {
      return !Objects.equals(own, type.getProtectionDomain().getCodeSource());
    }
    return !name.startsWith("java.") && !name.startsWith("jdk.");
  }

  @Override
  public String toString() {
    return line > 0 ? file + ":" + line : file;
  }
}
