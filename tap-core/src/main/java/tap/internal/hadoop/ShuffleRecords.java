package tap.internal.hadoop;

import java.io.IOException;
import java.io.InterruptedIOException;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import tap.internal.codec.ByteSink;
import tap.internal.codec.ByteSource;
import tap.internal.exec.shuffle.RecordCursor;
import tap.internal.exec.shuffle.RecordSink;
import tap.internal.remote.TaskSizes;

/**
 * Tap's records in Hadoop's shuffle, which sorts keys as raw bytes.
 *
 * <pre>
 * key    partition (2 bytes), group key, sort key, the task's first unit, the record's rank there
 * value  the lengths of the group key and the sort key (varints), Tap's value
 * </pre>
 *
 * The last two parts of the key keep ties in input order. Each is a byte count and then so many
 * bytes, high first.
 */
final class ShuffleRecords {
  static final String PARTITIONS = "tap.job.partitions";

  private static final int PARTITION_BYTES = 2;

  private ShuffleRecords() {}

  private static int partitionOf(BytesWritable key) {
    return ((key.getBytes()[0] & 0xFF) << 8) | (key.getBytes()[1] & 0xFF);
  }

  /** Sends each record to the reducer of its partition. */
  static final class ToReducer extends Partitioner<BytesWritable, BytesWritable>
      implements Configurable {
    private Configuration conf = new Configuration(false);
    private int partitions;

    @Override
    public void setConf(Configuration conf) {
      this.conf = conf;
      partitions = conf.getInt(PARTITIONS, 1);
    }

    @Override
    public Configuration getConf() {
      return conf;
    }

    @Override
    public int getPartition(BytesWritable key, BytesWritable value, int reducers) {
      return TaskSizes.reducerOf(partitionOf(key), partitions, reducers);
    }
  }

  /** Feeds a map task's collector. */
  static final class Sender implements RecordSink {
    private final TaskInputOutputContext<?, ?, BytesWritable, BytesWritable> context;
    private final int firstUnit;
    private final ByteSink out = new ByteSink(256);
    private final BytesWritable key = new BytesWritable();
    private final BytesWritable value = new BytesWritable();
    private long rank;

    Sender(TaskInputOutputContext<?, ?, BytesWritable, BytesWritable> context, int firstUnit) {
      this.context = context;
      this.firstUnit = firstUnit;
    }

    @Override
    public void add(
        int partition, byte[] bytes, int from, int groupLength, int sortLength, int valueLength)
        throws IOException {
      out.clear();
      out.writeByte(partition >>> 8);
      out.writeByte(partition);
      out.write(bytes, from, groupLength + sortLength);
      writeInOrder(firstUnit);
      writeInOrder(rank++);
      int keyEnd = out.size();
      out.writeVarInt(groupLength);
      out.writeVarInt(sortLength);
      out.write(bytes, from + groupLength + sortLength, valueLength);
      key.set(out.array(), 0, keyEnd);
      value.set(out.array(), keyEnd, out.size() - keyEnd);
      try {
        context.write(key, value);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException();
      }
    }

    private void writeInOrder(long number) {
      int count = (71 - Long.numberOfLeadingZeros(number)) / 8;
      out.writeByte(count);
      for (int shift = 8 * (count - 1); shift >= 0; shift -= 8) {
        out.writeByte((int) (number >>> shift));
      }
    }
  }

  /** A reduce task's sorted records, one partition at a time. */
  static final class Receiver extends RecordCursor {
    private final TaskInputOutputContext<BytesWritable, BytesWritable, ?, ?> context;
    private final ByteSource source = new ByteSource();
    private final ByteSink record = new ByteSink(256);
    private int partition;
    private boolean waiting;
    private boolean ended;

    Receiver(TaskInputOutputContext<BytesWritable, BytesWritable, ?, ?> context) {
      this.context = context;
    }

    /** Goes on to a later partition. */
    void begin(int partition) {
      this.partition = partition;
    }

    @Override
    public boolean next() throws IOException {
      try {
        if (!waiting && !ended) {
          waiting = context.nextKeyValue();
          ended = !waiting;
        }
        if (ended || partitionOf(context.getCurrentKey()) != partition) {
          return false;
        }
        waiting = false;
        take(context.getCurrentKey(), context.getCurrentValue());
        return true;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException();
      }
    }

    private void take(BytesWritable key, BytesWritable value) {
      source.reset(value.getBytes(), 0, value.getLength());
      groupLength = source.readVarInt();
      sortLength = source.readVarInt();
      valueLength = value.getLength() - source.position();
      record.clear();
      record.write(key.getBytes(), PARTITION_BYTES, groupLength + sortLength);
      record.write(value.getBytes(), source.position(), valueLength);
      bytes = record.array();
    }
  }
}
