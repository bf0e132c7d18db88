package tap.internal.spark;

import java.util.Iterator;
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
  @SuppressWarnings("unchecked")
  public Iterator<Tuple2<Long, byte[]>> call(Integer index, Iterator<Tuple2<Long, byte[]>> input)
      throws Exception {
    ClassLoader loader = jars == null ? TaskEntry.class.getClassLoader() : ProgramLoader.of(jars);
    ClassLoader sparks = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(loader);
    try {
      Object task =
          Class.forName(SparkTask.class.getName(), true, loader)
              .getConstructor(Broadcast.class, boolean.class)
              .newInstance(job, reduces);
      return ((Function2<Integer, Object, Iterator<Tuple2<Long, byte[]>>>) task).call(index, input);
    } finally {
      Thread.currentThread().setContextClassLoader(sparks);
    }
  }
}
