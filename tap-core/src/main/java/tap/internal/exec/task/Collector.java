package tap.internal.exec.task;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tap.internal.codec.ByteSink;
import tap.internal.exec.Job;
import tap.internal.exec.shuffle.Partitioner;
import tap.internal.exec.shuffle.RecordSink;

/** The end of a map task's chain in a job with a shuffle. This one combines nothing. */
class Collector implements Downstream {
  final ShuffleCodec codec;
  final ByteSink outgoing = new ByteSink(256);
  private final Partitioner partitioner;
  private final RecordSink sink;

  Collector(Job.Shuffle shuffle, RecordSink sink) throws IOException {
    codec = new ShuffleCodec(shuffle.grouping());
    partitioner = shuffle.partitioner();
    this.sink = sink;
  }

  @Override
  public void write(@Nullable Object record) throws IOException {
    outgoing.clear();
    codec.writeGroupKey(record, outgoing);
    int groupEnd = outgoing.size();
    codec.writeSortKey(record, outgoing);
    int keyEnd = outgoing.size();
    codec.writeValue(record, outgoing);
    send(groupEnd, keyEnd);
  }

  /** Sends the record in {@link #outgoing}. */
  final void send(int groupEnd, int keyEnd) throws IOException {
    byte[] bytes = outgoing.array();
    int partition = partitioner.partition(bytes, 0, groupEnd);
    sink.add(partition, bytes, 0, groupEnd, keyEnd - groupEnd, outgoing.size() - keyEnd);
  }

  /** Sends whatever is held back. */
  void finish() throws IOException {}

  /** Gives back the collector's memory. */
  void close() {}
}
