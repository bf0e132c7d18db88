package tap.internal.spark;

import java.util.Iterator;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * The function that Spark calls for each task. It hands over to a {@link SparkTask} in the
 * program's own class loader, so only the JDK's and Spark's types may pass through here.
 *
 * @param jars null if the task runs in the driver's process
 */
record TaskEntry(Broadcast<byte[]> job, boolean reduces, ProgramLoader.@Nullable Jars jars)
    implements Function2<Integer, Iterator<Tuple2<Long, byte[]>>, Iterator<Tuple2<Long, byte[]>>> {

  @Override
  public Iterator<Tuple2<Long, byte[]>> call(Integer index, Iterator<Tuple2<Long, byte[]>> input)
      throws Exception {
    ClassLoader sparks = Thread.currentThread().getContextClassLoader();
    try {
      while (true) {
        ClassLoader loader = jars == null ? getClass().getClassLoader() : ProgramLoader.of(jars);
        Thread.currentThread().setContextClassLoader(loader);
        Optional<Iterator<Tuple2<Long, byte[]>>> output = taskIn(loader).call(index, input);
        if (output.isPresent()) {
          return output.get();
        }
        ProgramLoader.retire(Objects.requireNonNull(jars), loader);
      }
    } finally {
      Thread.currentThread().setContextClassLoader(sparks);
    }
  }

  @SuppressWarnings("unchecked")
  private Function2<Integer, Object, Optional<Iterator<Tuple2<Long, byte[]>>>> taskIn(
      ClassLoader loader) throws ReflectiveOperationException {
    return (Function2<Integer, Object, Optional<Iterator<Tuple2<Long, byte[]>>>>)
        Class.forName(SparkTask.class.getName(), true, loader)
            .asSubclass(Function2.class)
            .getConstructor(Broadcast.class, boolean.class)
            .newInstance(job, reduces);
  }
}
