package tap.spi;

import java.io.Serializable;
import java.lang.StackWalker.StackFrame;
import java.util.Iterator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tap.internal.jvm.CodeOwner;

/** The line of the user's source that declared something, for plans and messages. */
public record CallSite(String file, int line) implements Serializable {
  private static final StackWalker WALKER =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  /** The line of the nearest caller that is the user's code. */
  public static CallSite here() {
    StackFrame frame = caller();
    return frame == null
        ? new CallSite("unknown source", 0)
        : new CallSite(
            Objects.requireNonNullElse(frame.getFileName(), frame.getClassName()),
            frame.getLineNumber());
  }

  /** The top-level class of that caller. */
  public static Class<?> callerClass() {
    StackFrame frame = caller();
    return frame == null ? CallSite.class : frame.getDeclaringClass().getNestHost();
  }

  private static @Nullable StackFrame caller() {
    return WALKER.walk(
        frames -> {
          for (Iterator<StackFrame> each = frames.iterator(); each.hasNext(); ) {
            StackFrame frame = each.next();
            if (CodeOwner.of(frame.getDeclaringClass()) == CodeOwner.USER) {
              return frame;
            }
          }
          return null;
        });
  }

  @Override
  public String toString() {
    return line > 0 ? file + ":" + line : file;
  }
}
