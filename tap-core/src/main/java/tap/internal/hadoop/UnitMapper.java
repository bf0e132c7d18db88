package tap.internal.hadoop;

import java.io.IOException;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import tap.internal.exec.shuffle.RecordSink;
import tap.internal.exec.task.MapTask;

/** Runs one {@link MapTask} over the units of a split. */
final class UnitMapper extends Mapper<IntWritable, NullWritable, BytesWritable, BytesWritable> {
  @Override
  public void run(Context context) throws IOException {
    TaskAttempt.run(
        context,
        (job, host) -> {
          int first = ((UnitInputFormat.Units) context.getInputSplit()).first;
          RecordSink sink =
              job.shuffle() == null ? null : new ShuffleRecords.Sender(context, first);
          try (MapTask task = new MapTask(job, host, sink)) {
            while (context.nextKeyValue()) {
              task.run(job.units().get(context.getCurrentKey().get()), bytes -> {});
            }
            return task.finish();
          }
        });
  }
}
