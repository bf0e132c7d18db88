package tap.internal.hadoop;

import java.io.IOException;
import java.util.Objects;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Reducer;
import tap.internal.exec.StageResult;
import tap.internal.exec.task.ReduceTask;
import tap.internal.remote.TaskSizes;

/** Runs a {@link ReduceTask} for each partition of one reducer, the empty ones too. */
final class PartitionReducer
    extends Reducer<BytesWritable, BytesWritable, NullWritable, NullWritable> {
  @Override
  public void run(Context context) throws IOException {
    TaskAttempt.run(
        context,
        (job, host) -> {
          int partitions = Objects.requireNonNull(job.shuffle()).partitioner().partitions();
          int reducers = context.getNumReduceTasks();
          int self = context.getTaskAttemptID().getTaskID().getId();
          ShuffleRecords.Receiver records = new ShuffleRecords.Receiver(context);
          StageResult total = StageResult.NONE;
          for (int partition = 0; partition < partitions; partition++) {
            if (TaskSizes.reducerOf(partition, partitions, reducers) == self) {
              records.begin(partition);
              total = total.plus(ReduceTask.run(job, host, partition, records));
            }
          }
          return total;
        });
  }
}
