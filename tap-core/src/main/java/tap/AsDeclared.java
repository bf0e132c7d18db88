package tap;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.Map;
import tap.internal.cli.HadoopJar;
import tap.internal.cli.RunSurroundings;
import tap.internal.declare.PipeSpec;
import tap.internal.declare.Surroundings;
import tap.internal.files.KnownTypes;
import tap.internal.plan.Location;
import tap.internal.storage.Storages;
import tap.internal.time.TimePath;
import tap.type.RecordType;

/** The surroundings of a pipe outside any run: paths mean what they say, and a date is any date. */
final class AsDeclared implements Surroundings {
  private static final ThreadLocal<WeakReference<Launch>> LATEST = new ThreadLocal<>();

  /** On this thread, paths now lead where they do for this pipeline: on a cluster, to its files. */
  static void follow(Launch launch) {
    LATEST.set(new WeakReference<>(launch));
  }

  @Override
  public Location locate(PipeSpec pipe) {
    return pipe.location();
  }

  @Override
  public RecordType<?> typeOf(Location.Files files, boolean generic) throws IOException {
    TimePath dated = TimePath.of(files.path());
    Storages storages = storages();
    return RunSurroundings.typeOf(
        dated == null ? files.path() : dated.asGlob(),
        files.format(),
        generic,
        storages,
        new KnownTypes(storages));
  }

  private static Storages storages() {
    WeakReference<Launch> latest = LATEST.get();
    Launch launch = latest == null ? null : latest.get();
    if (launch != null) {
      return launch.storages();
    }
    return HadoopJar.isCaller() ? Storages.ofCluster(Map.of()) : Storages.standard();
  }
}
