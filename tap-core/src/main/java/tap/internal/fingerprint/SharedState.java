package tap.internal.fingerprint;

import java.util.List;

/**
 * How a stage's tasks use static fields that tasks change.
 *
 * @param fills they change a field that they also read
 * @param remembers that field is more than a cache: it counts, or tells what has been seen
 * @param inherited the fields they read that hold what the tasks of an earlier run left there
 */
public record SharedState(boolean fills, boolean remembers, List<String> inherited) {}
