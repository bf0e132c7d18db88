package tap.internal.exec;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.internal.plan.Dataset;

/**
 * What a stage needs in order to keep work file by file, and to trust what it kept.
 *
 * @param folder the pipeline's kept work, on the file system of the stage's scratch folder
 * @param capBytes the most that the folder may hold after a job
 * @param period names the period and the outputs that the stage runs for. A run's work replaces
 *     that of the last run for the same period
 * @param definition changes with the stage's code, declaration or declared files
 * @param ignoreKept whether to do all the work again, as {@code --force} asks
 * @param inputs the versions of those inputs that have one
 */
public record Keeping(
    Path folder,
    long capBytes,
    String period,
    String definition,
    boolean ignoreKept,
    Map<Dataset, Versions> inputs) {

  /** Texts that change whenever the records of an input may have. */
  public interface Versions {
    /** The version of the whole input. */
    String whole();

    /** The version of the file that a split names; null if its work is not worth keeping. */
    @Nullable String ofFile(String path);
  }
}
