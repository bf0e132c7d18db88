package tap.internal.hadoop;

import java.io.IOException;
import java.util.Objects;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.jspecify.annotations.Nullable;

/** Commits attempts. Tasks write their parts themselves, so no record passes through here. */
final class ReceiptOutputFormat extends OutputFormat<NullWritable, NullWritable> {
  @Override
  public RecordWriter<NullWritable, NullWritable> getRecordWriter(TaskAttemptContext context) {
    return new NullOutputFormat<NullWritable, NullWritable>().getRecordWriter(context);
  }

  @Override
  public void checkOutputSpecs(JobContext context) {}

  @Override
  public OutputCommitter getOutputCommitter(TaskAttemptContext context) {
    return new Committer();
  }

  /** Hadoop lets one attempt of a task commit, and a later one only if that one's work is lost. */
  static final class Committer extends OutputCommitter {
    private @Nullable Receipts receipts;

    /** Tells the attempt's committer where its receipt is. */
    void finishedIn(Receipts receipts) {
      this.receipts = receipts;
    }

    @Override
    public void setupJob(JobContext context) {}

    @Override
    public void setupTask(TaskAttemptContext context) {}

    @Override
    public boolean needsTaskCommit(TaskAttemptContext context) {
      return true;
    }

    @Override
    public void commitTask(TaskAttemptContext context) throws IOException {
      Objects.requireNonNull(receipts).commit(context.getTaskAttemptID());
    }

    /** The client removes every attempt's folder. */
    @Override
    public void abortTask(TaskAttemptContext context) {}
  }
}
