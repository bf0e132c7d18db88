package tap.internal.build.work;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tap.internal.plan.Dataset;
import tap.internal.plan.DefaultWorkFolder;
import tap.internal.plan.Location;
import tap.internal.plan.Plan;
import tap.internal.plan.Stage;
import tap.internal.storage.Checksum64;
import tap.internal.storage.LocalStorage;
import tap.internal.storage.PathNames;
import tap.internal.storage.Storages;
import tap.spi.Storage;

/**
 * The layout of a pipeline's work folder. Deleting it loses only time.
 *
 * <pre>
 * intermediates/  outputs with no path, each with its .X.tap folder; NAME@/ holds those of dated runs
 * sinks/          what was last written to each sink
 * kept/           work done for each input file
 * scratch/        the spills of live runs
 * cache/          checksums of libraries, types of JSON and EDN inputs
 * </pre>
 */
public final class WorkFolder {
  private static final int LONGEST_NAME = 60;

  private final String path;
  private final Storages storages;

  /** Takes the folder that was chosen, or for null the pipeline's default. */
  public WorkFolder(Plan plan, @Nullable String chosen, Storages storages) {
    this.path = chosen != null ? chosen : besideFirstOutput(plan);
    this.storages = storages;
  }

  private static String besideFirstOutput(Plan plan) {

    for (Dataset target : plan.targets()) {
      if (target.location() instanceof Location.Files files && plan.producer(target).isPresent()) {
        return DefaultWorkFolder.beside(files.path(), plan.name());
      }
    }
    return DefaultWorkFolder.beside("", plan.name());
  }

  /** Returns a file name for any text: the text itself if it is plain, and never a shared one. */
  public static String safe(String text) {
    StringBuilder name = new StringBuilder();
    for (int i = 0; i < Math.min(text.length(), LONGEST_NAME); i++) {
      char c = text.charAt(i);
      name.append(c < 128 && (Character.isLetterOrDigit(c) || (c == '_' && i > 0)) ? c : '-');
    }
    boolean plain = !text.isEmpty() && text.contentEquals(name);
    return plain ? text : name + "-" + new Checksum64().add(text).hex().substring(8);
  }

  /** Refuses a work folder that a run would read as input, or replace as output. */
  public void checkApart(Plan plan) throws IOException {
    if (!isLocal()) {
      return;
    }
    String work = storage().real(path) + "/";
    for (Stage stage : plan.stages()) {
      for (Dataset input : stage.inputs()) {
        checkOutside(input, work, false);
      }
      for (Dataset output : stage.outputs()) {
        checkOutside(output, work, true);
      }
    }
  }

  private void checkOutside(Dataset dataset, String work, boolean isOutput) throws IOException {
    if (dataset.location() instanceof Location.Files files && storages.isLocal(files.path())) {
      String folder = storage().real(files.path());
      if (work.startsWith(folder + "/")) {
        String below = work.substring(folder.length());
        if (isOutput || !(below.contains("/.") || below.contains("/_"))) {
          throw new IOException(
              "The work folder "
                  + path
                  + " is inside the "
                  + (isOutput ? "output " : "input ")
                  + files.path()
                  + ". Choose one outside it.");
        }
      }
    }
  }

  /**
   * Makes a local folder for rows, which only its owner may enter, since Tap cannot tell who else
   * may read the files that they come from. Returns false if the folder cannot be made.
   */
  public boolean makePrivate(String folder) {
    try {
      LocalStorage.makePrivate(LocalStorage.toPath(folder));
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  public String path() {
    return path;
  }

  public Storage storage() {
    return storages.of(path);
  }

  public boolean isLocal() {
    return storages.isLocal(path);
  }

  public String intermediates() {
    return PathNames.child(path, "intermediates");
  }

  public String sinks() {
    return PathNames.child(path, "sinks");
  }

  public String kept() {
    return PathNames.child(path, "kept");
  }

  String scratch() {
    return PathNames.child(path, "scratch");
  }

  public String cache() {
    return PathNames.child(path, "cache");
  }
}
