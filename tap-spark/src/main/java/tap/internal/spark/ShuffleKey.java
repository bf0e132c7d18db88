package tap.internal.spark;

import org.apache.spark.Partitioner;
import tap.internal.remote.TaskSizes;

/**
 * The keys of Spark's shuffle, whose values are whole pages of Tap's records. Sorted by key, the
 * pages of a partition come in input order, whichever way Spark fetched them.
 *
 * <pre>
 * 15 bits  partition
 *  1 bit   1 for a page; 0 for a map task's receipt, which goes to a reducer's first partition
 * 20 bits  map task
 * 27 bits  the page's rank among those of its task
 * </pre>
 */
final class ShuffleKey {
  static final int MOST_MAP_TASKS = 1 << 20;

  private static final int PARTITION_SHIFT = 48;
  private static final long PAGE = 1L << 47;
  private static final int TASK_SHIFT = 27;

  private ShuffleKey() {}

  static long ofReceipt(int partition, int task) {
    return (long) partition << PARTITION_SHIFT | (long) task << TASK_SHIFT;
  }

  static long ofPage(int partition, int task, int rank) {
    return ofReceipt(partition, task) | PAGE | rank;
  }

  static boolean isPage(long key) {
    return (key & PAGE) != 0;
  }

  static int partition(long key) {
    return (int) (key >>> PARTITION_SHIFT);
  }

  /** Sends each page to the reducer of its partition. */
  static final class ToReducer extends Partitioner {
    private static final long serialVersionUID = 1;

    private final int partitions;
    private final int reducers;

    ToReducer(int partitions, int reducers) {
      this.partitions = partitions;
      this.reducers = reducers;
    }

    @Override
    public int numPartitions() {
      return reducers;
    }

    @Override
    public int getPartition(Object key) {
      return TaskSizes.reducerOf(partition((Long) key), partitions, reducers);
    }
  }
}
