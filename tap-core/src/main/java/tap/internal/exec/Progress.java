package tap.internal.exec;

/** Hears how far work has come. Called from any thread. */
@FunctionalInterface
public interface Progress {
  /** {@code fraction} runs from 0 to 1. */
  void update(double fraction, long bytesRead);
}
