package tap.internal.spark;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import tap.internal.exec.shuffle.FramePage;
import tap.internal.exec.shuffle.MemoryBudget;
import tap.internal.exec.shuffle.RecordSink;
import tap.internal.exec.shuffle.SpillFile;
import tap.internal.exec.task.TaskHost;

/**
 * A map task's records, packed into pages. Spark pulls a task's output once the task's code has
 * returned, so the pages wait here: in memory while it lasts, and then in a file.
 */
final class MapOutput implements RecordSink, Closeable {
  private static final int MOST_PAGE_BYTES = 1 << 17;

  /** A full page, which is at {@code start} in the file if it has no bytes. */
  private record Page(long key, byte @Nullable [] bytes, long start, int length) {}

  private final int task;
  private final MemoryBudget.Grant memory;
  private final SpillFile file;
  private final FramePage[] open;
  private final int pageBytes;
  private final Deque<Page> full = new ArrayDeque<>();

  MapOutput(int task, int partitions, TaskHost host) {
    this.task = task;
    memory = host.budget().grant(2);
    file = new SpillFile(host.scratch());
    open = new FramePage[partitions];
    Arrays.setAll(open, partition -> new FramePage());
    pageBytes =
        (int) Math.max(1024, Math.min(MOST_PAGE_BYTES, memory.guaranteed() / 2 / partitions));
    memory.grow(2L * pageBytes * partitions);
  }

  @Override
  public void add(
      int partition, byte[] bytes, int from, int groupLength, int sortLength, int valueLength)
      throws IOException {
    open[partition].add(bytes, from, groupLength, sortLength, valueLength);
    if (open[partition].size() >= pageBytes) {
      turnPage(partition);
    }
  }

  private void turnPage(int partition) throws IOException {
    FramePage page = open[partition];
    long key = ShuffleKey.ofPage(partition, task, full.size());
    if (memory.tryGrow(page.size())) {
      full.add(new Page(key, Arrays.copyOf(page.array(), page.size()), 0, page.size()));
    } else {
      full.add(new Page(key, null, file.size(), page.size()));
      file.append(page.array(), 0, page.size());
    }
    page.clear();
    if (page.array().length > 4 * pageBytes) {
      open[partition] = new FramePage(); // One huge record must not keep its room.
    }
  }

  /** Ends adding, and gives every page once. */
  Stream<Tuple2<Long, byte[]>> pages() throws IOException {
    for (int partition = 0; partition < open.length; partition++) {
      if (open[partition].size() > 0) {
        turnPage(partition);
      }
    }
    return IntStream.range(0, full.size()).mapToObj(unused -> take());
  }

  private Tuple2<Long, byte[]> take() {
    Page page = full.remove();
    if (page.bytes != null) {
      memory.shrink(page.length);
      return new Tuple2<>(page.key, page.bytes);
    }
    try {
      byte[] bytes = new byte[page.length];
      file.read(page.start, bytes, 0, page.length);
      return new Tuple2<>(page.key, bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    memory.release();
    file.close();
  }
}
