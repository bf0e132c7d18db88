package tap.internal.report;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import tap.TapException;
import tap.format.FormatException;
import tap.internal.build.EngineRegistry;
import tap.internal.build.HeldBackException;
import tap.internal.build.PhaseResult;
import tap.internal.exec.TaskFailure;
import tap.internal.jvm.CodeOwner;
import tap.internal.plan.DeclarationException;

/** Says what went wrong in a few lines: the message, then the user's own stack frames. */
public final class FailureText {
  private static final int MAX_FRAMES = 8;
  private static final int MAX_CAUSES = 6;

  /** The packages that start a run. From their frames down, no code is at fault. */
  private static final List<String> ENTRIES =
      List.of("tap.internal.build.", "tap.internal.driver.", "tap.internal.cli.");

  private FailureText() {}

  /** The failure of a phase, which the text names; of a fused phase, the step that failed. */
  static String of(PhaseResult phase) {
    Throwable failure = Objects.requireNonNull(phase.failure());
    String text = of(failure);
    if (phase.status() == PhaseResult.Status.WAITING) {
      return "Waiting for input: " + text;
    }
    if (failure instanceof HeldBackException) {
      return "Phase " + phase.name() + " is held back: " + text;
    }
    boolean named =
        (failure instanceof TaskFailure || failure instanceof RetoldFailure)
            && text.startsWith("phase ");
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
    String remedy = EngineRegistry.remedyFor(failure);
    return text + (text.indexOf(remedy) < 0 ? "\n" + remedy : "");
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
            && CodeOwner.of(stack[0]) == CodeOwner.TAP;
    return ownIo
        || failure instanceof DeclarationException
        || failure instanceof RetoldFailure
        || failure instanceof TapException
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
    boolean generated = frame.getLineNumber() < 0;
    return !generated && CodeOwner.of(frame) == CodeOwner.USER;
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
