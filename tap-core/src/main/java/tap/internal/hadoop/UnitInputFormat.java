package tap.internal.hadoop;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import tap.format.Split;
import tap.internal.exec.Job;
import tap.internal.files.FilePosition;
import tap.internal.remote.Serial;
import tap.internal.storage.PathNames;

/** Gives each map task a run of consecutive units. Its records are their numbers. */
final class UnitInputFormat extends InputFormat<IntWritable, NullWritable> {
  private static final String SPLITS = "tap.job.splits";

  /** Notes the job's map tasks in its configuration, and gives their number. */
  static int plan(Job job, Configuration conf) throws IOException {
    List<Integer> bounds = Sizing.mapBounds(job, conf);
    List<String> lines = new ArrayList<>();
    for (int i = 1; i < bounds.size(); i++) {
      List<Job.Unit> units = job.units().subList(bounds.get(i - 1), bounds.get(i));
      long bytes = units.stream().mapToLong(Job.Unit::bytes).sum();
      List<String> hosts = Configurations.usesLocalRunner(conf) ? List.of() : hosts(job, units);
      lines.add(
          bounds.get(i - 1) + " " + bounds.get(i) + " " + bytes + " " + String.join(" ", hosts));
    }
    conf.set(SPLITS, String.join(",", lines));
    return lines.size();
  }

  /** The hosts of the block in the middle of these units. */
  private static List<String> hosts(Job job, List<Job.Unit> units) throws IOException {
    if (units.isEmpty()) {
      return List.of();
    }
    Split<?> middle = units.get(units.size() / 2).slices().get(0).split();
    for (FilePosition start : Serial.files(middle)) {
      String path = start.location();
      String root = PathNames.root(path);
      if (root.startsWith("hdfs:")) {
        return HadoopStorages.at(root, job.settings()).hosts(path, start.offset());
      }
    }
    return List.of();
  }

  @Override
  public List<InputSplit> getSplits(JobContext context) {
    List<InputSplit> splits = new ArrayList<>();
    for (String line : context.getConfiguration().getTrimmedStrings(SPLITS)) {
      String[] words = line.split(" ");
      Units units = new Units();
      units.first = Integer.parseInt(words[0]);
      units.end = Integer.parseInt(words[1]);
      units.bytes = Long.parseLong(words[2]);
      units.hosts = Arrays.copyOfRange(words, 3, words.length);
      splits.add(units);
    }
    return splits;
  }

  /** The units from {@code first} to before {@code end}. */
  static final class Units extends InputSplit implements Writable {
    int first;
    private int end;
    private long bytes;
    private String[] hosts = {};

    @Override
    public long getLength() {
      return bytes;
    }

    @Override
    public String[] getLocations() {
      return hosts.clone();
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeInt(first);
      out.writeInt(end);
      out.writeLong(bytes);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      first = in.readInt();
      end = in.readInt();
      bytes = in.readLong();
    }
  }

  @Override
  public RecordReader<IntWritable, NullWritable> createRecordReader(
      InputSplit split, TaskAttemptContext context) {
    Units units = (Units) split;
    IntWritable current = new IntWritable(units.first - 1);
    return new RecordReader<>() {
      @Override
      public void initialize(InputSplit same, TaskAttemptContext unused) {}

      @Override
      public boolean nextKeyValue() {
        current.set(current.get() + 1);
        return current.get() < units.end;
      }

      @Override
      public IntWritable getCurrentKey() {
        return current;
      }

      @Override
      public NullWritable getCurrentValue() {
        return NullWritable.get();
      }

      @Override
      public float getProgress() {
        return Math.max(0f, current.get() - units.first) / Math.max(1, units.end - units.first);
      }

      @Override
      public void close() {}
    };
  }
}
