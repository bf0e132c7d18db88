package tap.internal.fingerprint;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lets one stage's tasks find static fields as a new process would: what earlier tasks left in the
 * fields that they fill is taken back before they start.
 */
public final class StageStatics {
  /**
   * How the stage uses one field.
   *
   * @param methods those that use it
   * @param fills its bytecode plainly changes the field or its object
   * @param shared it carries data from one stage of the run to another
   * @param value the digest by which it counts; empty if it is null, or counts by its code
   */
  record Use(Field field, Set<String> methods, boolean fills, boolean shared, String value) {}

  private final Fingerprinter run;
  private final List<Use> uses;
  private final boolean remembers;
  private final List<FieldHistory> entered = new ArrayList<>();
  private @Nullable String outdated;

  StageStatics(Fingerprinter run, List<Use> uses, boolean remembers) {
    this.run = run;
    this.uses = uses;
    this.remembers = remembers;
  }

  /** Whether a field is more than a cache, so that a record's result depends on earlier records. */
  public boolean remembers() {
    return remembers;
  }

  /** Notes the versions of the stage's declared files, by path. Call it even if it is skipped. */
  public void sawFiles(Map<String, String> versions) {
    outdated = null;
    for (Use use : uses) {
      for (Map.Entry<String, String> file : versions.entrySet()) {
        boolean older;
        synchronized (FieldHistory.LOCK) {
          older = FieldHistory.of(use.field).isOlderThan(use.value, file.getKey(), file.getValue());
        }
        if (older && run.mayBeFilledOnceFrom(use.field, !use.value.isEmpty(), file.getKey())) {
          outdated =
              ("the static field %s was filled once, before any task ran, from %s, which has"
                      + " changed since. Start the program again, or read the file in setup()")
                  .formatted(StaticReads.name(use.field), file.getKey());
        }
      }
    }
  }

  /**
   * Readies the fields, after waiting for other stages that use those that this one fills. Call
   * {@link #leave} afterwards, even if it throws.
   *
   * @return why the stage must not run in this JVM; null if it may
   */
  public @Nullable String enter() throws InterruptedException {
    if (outdated != null || uses.isEmpty()) {
      return outdated;
    }
    Cells cells = new Cells(run::isUsers);
    synchronized (FieldHistory.LOCK) {
      while (uses.stream().anyMatch(StageStatics::mustWait)) {
        FieldHistory.LOCK.wait();
      }
      List<Use> stuck = new ArrayList<>();
      for (Use use : uses) {
        if (startsAfresh(use) && !FieldHistory.of(use.field).undo()) {
          stuck.add(use);
        }
      }
      for (Use use : stuck) {
        // An unmodifiable view is put back with the collection behind it.
        if (!FieldHistory.of(use.field).undo()) {
          return ("its code changes the static field %s, which still holds what earlier tasks left"
                  + " there, and Tap cannot put it back. Start the program again, or keep that"
                  + " data in a field of the mapper or reducer, filled in setup()")
              .formatted(StaticReads.name(use.field));
        }
      }
      for (Use use : uses) {
        FieldHistory history = FieldHistory.of(use.field);
        history.enter(use.fills || use.shared, use.methods, cells);
        entered.add(history);
      }
    }
    return null;
  }

  private static boolean mustWait(Use use) {
    return use.fills && !use.shared && FieldHistory.of(use.field).isInUse();
  }

  private boolean startsAfresh(Use use) {
    FieldHistory history = FieldHistory.of(use.field);
    return !history.isInUse()
        && (use.shared
            ? !history.wasChangedIn(run.id)
            : use.fills || history.wasChangedBy(use.methods));
  }

  /** Notes what the stage's tasks left. */
  public void leave() {
    synchronized (FieldHistory.LOCK) {
      for (FieldHistory history : entered) {
        history.leave(run.id);
      }
      entered.clear();
      FieldHistory.LOCK.notifyAll();
    }
  }
}
