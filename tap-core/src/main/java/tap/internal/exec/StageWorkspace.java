package tap.internal.exec;

import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.internal.storage.Storages;

/**
 * What a run lends to one stage. The run removes both folders afterwards.
 *
 * @param scratch a local folder for spills, which need not exist yet
 * @param shared a folder that all tasks can reach, for records that pass between the stage's jobs
 * @param settings the run's {@code -D} settings
 * @param splitBytes the most input for one map task; 0 for the default
 * @param statics the static fields that the stage's code reads, which remote tasks must also see
 * @param files the paths that the stage's code opens itself
 * @param keeping null if the stage may neither keep work for its files nor reuse any
 */
public record StageWorkspace(
    Path scratch,
    String shared,
    Storages storages,
    Map<String, String> settings,
    long splitBytes,
    Map<Field, @Nullable Object> statics,
    List<String> files,
    @Nullable Keeping keeping) {}
