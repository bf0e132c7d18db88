package tap.internal.exec;

import java.nio.file.Path;
import java.util.Set;
import tap.internal.plan.Dataset;

/**
 * What a stage needs in order to keep work split by split, and to trust what it kept.
 *
 * @param folder the pipeline's kept work, on the file system of the stage's scratch folder
 * @param capBytes the most that the folder may hold after a run
 * @param period names the period and the outputs that the stage runs for. A run's work replaces
 *     that of the last run for the same period
 * @param definition changes with the stage's code, declaration or declared files
 * @param ignoreKept whether to do all the work again, as {@code --force} asks
 * @param shuffled the inputs that come out of a shuffle. Their parts all change together, so no
 *     work on them is worth keeping
 */
public record Keeping(
    Path folder,
    long capBytes,
    String period,
    String definition,
    boolean ignoreKept,
    Set<Dataset> shuffled) {}
