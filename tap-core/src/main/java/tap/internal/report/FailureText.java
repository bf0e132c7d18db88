package tap.internal.report;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import tap.format.FormatException;
import tap.internal.build.PhaseResult;
import tap.internal.declare.DeclarationException;
import tap.internal.exec.TaskFailure;

/** Says what went wrong in a few lines: the message, then the user's own stack frames. */
public final class FailureText {
  private static final int MAX_FRAMES = 8;
  private static final int MAX_CAUSES = 6;

  /** The JDK, and the libraries that Tap and its modules call. */
  private static final List<String> PLATFORM =
      List.of(
          "java.",
          "javax.",
          "jdk.",
          "sun.",
          "org.apache.hadoop.",
          "org.apache.avro.",
          "org.apache.commons.",
          "org.apache.parquet.",
          "shaded.parquet.",
          "com.fasterxml.jackson.",
          "com.google.protobuf.",
          "com.github.luben.",
          "org.xerial.snappy.",
          "org.tukaani.",
          "com.datastax.",
          "io.netty.");

  private static final List<String> OWN_PACKAGES =
      List.of(
          "tap.internal.",
          "tap.type.",
          "tap.format.",
          "tap.formats.",
          "tap.relational.",
          "tap.query.",
          "tap.cassandra.");
  private static final Set<String> OWN_CLASSES =
      Set.of(
          "tap.TapContext",
          "tap.BaseMapper",
          "tap.BaseReducer",
          "tap.Tap",
          "tap.Pipe",
          "tap.Phase",
          "tap.TimePeriod",
          "tap.RecordUtils");

  /** Frames from here down only started the run. */
  private static final List<String> ENTRIES =
      List.of("tap.internal.build.", "tap.Launch", "tap.Invocation");

  private FailureText() {}

  /** The failure of a phase, which the text names; of a fused phase, the step that failed. */
  static String of(PhaseResult phase) {
    Throwable failure = Objects.requireNonNull(phase.failure());
    String text = of(failure);
    if (phase.status() == PhaseResult.Status.WAITING) {
      return "Waiting for input: " + text;
    }
    boolean named = failure instanceof TaskFailure && text.startsWith("phase ");
    return named ? "P" + text.substring(1) : "Phase " + phase.name() + " failed: " + text;
  }

  /** Any failure. */
  public static String of(Throwable failure) {
    StringBuilder text = new StringBuilder(message(failure));
    List<String> shown = new ArrayList<>();
    Throwable cause = failure;
    boolean badData = false;
    for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
      badData |= cause instanceof FormatException;
      List<String> frames = explainsItself(cause) ? List.of() : frames(cause, badData);
      String detail = cause.getMessage();
      if (!frames.isEmpty()
          && depth > 0
          && text.indexOf(detail == null ? cause.getClass().getSimpleName() : detail) < 0) {
        text.append("\n  caused by ").append(cause);
      }
      for (String frame : frames) {
        if (!shown.contains(frame) && text.indexOf(frame) < 0) {
          shown.add(frame);
          text.append("\n    at ").append(frame);
        }
      }
    }
    return text.toString();
  }

  private static String message(Throwable failure) {
    if (failure instanceof UncheckedIOException && failure.getCause() != null) {
      return message(failure.getCause());
    }
    String message = failure.getMessage();
    if (failure instanceof OutOfMemoryError) {
      return failure + ". Give Java a larger heap with -Xmx, or lower --memory or --threads";
    }
    boolean bare = failure instanceof FileSystemException problem && problem.getReason() == null;
    if (bare && failure instanceof AccessDeniedException) {
      return message + ": permission denied";
    }
    if (bare && failure instanceof NoSuchFileException) {
      return message + ": no such file or folder";
    }
    boolean worded =
        failure instanceof IOException || failure.getClass().getName().startsWith("tap.");
    return message != null && worded && !bare ? message : failure.toString();
  }

  private static boolean explainsItself(Throwable failure) {
    StackTraceElement[] stack = failure.getStackTrace();
    boolean ownIo =
        failure instanceof IOException
            && stack.length > 0
            && startsWithAny(stack[0].getClassName(), OWN_PACKAGES);
    return ownIo
        || failure instanceof DeclarationException
        || failure.getClass().getName().equals("tap.TapException")
        || (failure instanceof IllegalArgumentException
            && failure.getClass().getName().startsWith("tap.internal."));
  }

  /**
   * The user's frames or, for a fault that has none and no words of its own, the top ones. A
   * decoder that trips over bad data is not at fault.
   */
  private static List<String> frames(Throwable failure, boolean badData) {
    List<String> users = new ArrayList<>();
    List<String> top = new ArrayList<>();
    String previous = "";
    for (StackTraceElement frame : failure.getStackTrace()) {
      String type = frame.getClassName();
      if (startsWithAny(type, ENTRIES) || users.size() == MAX_FRAMES) {
        break;
      }
      if (top.size() < MAX_FRAMES) {
        top.add(show(frame));
      }
      // A method that seems to call itself is mostly the compiler's bridge to it.
      String method = type + "." + frame.getMethodName();
      if (isUsers(frame) && !method.equals(previous)) {
        users.add(show(frame));
      }
      previous = method;
    }
    boolean fault =
        failure instanceof NullPointerException
            || failure instanceof ClassCastException
            || failure instanceof IndexOutOfBoundsException
            || failure instanceof LinkageError;
    return users.isEmpty() && fault && !badData ? top : users;
  }

  private static boolean isUsers(StackTraceElement frame) {
    String type = frame.getClassName();
    int nested = type.indexOf('$');
    String outer = nested < 0 ? type : type.substring(0, nested);
    boolean generated = frame.getLineNumber() < 0;
    return !generated
        && !startsWithAny(type, PLATFORM)
        && !startsWithAny(type, OWN_PACKAGES)
        && !OWN_CLASSES.contains(outer);
  }

  private static String show(StackTraceElement frame) {
    return frame.getClassName()
        + "."
        + frame.getMethodName()
        + "("
        + frame.getFileName()
        + ":"
        + frame.getLineNumber()
        + ")";
  }

  private static boolean startsWithAny(String name, List<String> prefixes) {
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}
