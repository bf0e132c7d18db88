package tap.internal.remote;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tap.internal.exec.Job;
import tap.internal.storage.Storages;

/**
 * All that a job's tasks are told. Its settings may hold passwords, so an engine sends it
 * privately, and never in the job's configuration.
 *
 * @param statics null if the tasks run in the client's process
 */
public record JobPayload(
    Job job, JobFolder folder, InputRoutes inputs, OpenedFiles opened, @Nullable Statics statics)
    implements Serializable {

  /** The serial form, whose storages have all that they need to open in another process. */
  public byte[] toBytes() throws IOException {
    return Serial.bytes(
        this, object -> object instanceof Storages storages ? storages.forTasks() : object);
  }

  /**
   * Reads a payload whose job opens its files by their routes.
   *
   * @param delivered the folder in which the engine has put the files that it delivers
   */
  public static JobPayload read(byte[] bytes, Path delivered) throws IOException {
    AtomicReference<InputRoutes> routes = new AtomicReference<>();
    UnaryOperator<Object> reroute =
        object ->
            object instanceof Storages storages
                ? storages.decorated(
                    storage ->
                        Objects.requireNonNull(routes.get()).apply(storage, storages, delivered))
                : object;
    JobPayload payload =
        (JobPayload) Serial.read(bytes, Thread.currentThread().getContextClassLoader(), reroute);
    routes.set(payload.inputs);
    return payload;
  }

  /** Gives this process the client's static state and the files that the job's code opens. */
  public void install() throws IOException, ReflectiveOperationException {
    opened.install(folder.storages());
    if (statics != null) {
      statics.install();
    }
  }
}
