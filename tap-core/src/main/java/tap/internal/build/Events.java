package tap.internal.build;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import tap.internal.build.resolve.Reason;
import tap.internal.commit.Locks;

/** Passes events to the listener one at a time, and keeps the notices. */
final class Events implements RunListener, Locks.Listener, Consumer<String> {
  private final RunListener listener;
  private final List<String> notices = new ArrayList<>();

  Events(RunListener listener) {
    this.listener = listener;
  }

  @Override
  public synchronized void waiting(String output, String holder) {
    listener.waiting(output, holder);
  }

  @Override
  public synchronized void decided(String phase, Reason reason) {
    listener.decided(phase, reason);
  }

  @Override
  public synchronized void started(String phase, Reason reason) {
    listener.started(phase, reason);
  }

  @Override
  public synchronized void progress(String phase, double fraction, long bytesRead) {
    listener.progress(phase, fraction, bytesRead);
  }

  @Override
  public synchronized void finished(PhaseResult result) {
    listener.finished(result);
  }

  @Override
  public synchronized void failed(PhaseResult result) {
    listener.failed(result);
  }

  @Override
  public synchronized void notice(String message) {
    notices.add(message);
    listener.notice(message);
  }

  /** Takes a notice. */
  @Override
  public void accept(String message) {
    notice(message);
  }

  synchronized List<String> notices() {
    return List.copyOf(notices);
  }
}
