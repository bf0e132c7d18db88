package tap.internal.remote;

import java.io.Serializable;
import java.util.List;
import tap.internal.exec.StageResult;

/**
 * What one attempt at a task wrote and counted. The client moves exactly these parts, so one that
 * has gone missing is an error and never a shorter output.
 *
 * @param parts for each output, the paths of the parts within the attempt's folder
 */
public record Receipt(String attempt, List<List<String>> parts, StageResult result)
    implements Serializable {}
