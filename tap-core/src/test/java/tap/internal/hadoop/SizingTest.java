package tap.internal.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.junit.jupiter.api.Test;
import tap.Partitioning;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.Split;
import tap.internal.exec.Job;
import tap.internal.exec.shuffle.Partitioner;
import tap.internal.plan.Grouping;
import tap.type.RecordType;

/** The number of tasks for inputs that are only described. */
class SizingTest {
  private static final long MEGABYTE = 1 << 20;

  private record Described(long bytes) implements Split<String> {
    @Override
    public String id() {
      return "";
    }

    @Override
    public String path() {
      return "";
    }

    @Override
    public RecordReader<String> open(ReadContext context) {
      throw new UnsupportedOperationException();
    }
  }

  private static Job job(int splits, long bytes, Map<String, String> settings) {
    List<Job.Unit> units =
        IntStream.range(0, splits)
            .mapToObj(i -> new Job.Unit(i, List.of(new Job.Slice(0, i, new Described(bytes), ""))))
            .toList();
    RecordType<String> type = RecordType.of(String.class);
    Grouping grouping = new Grouping(type, null, null, Partitioning.HASH, null, null, null);
    Job.Shuffle shuffle =
        new Job.Shuffle(null, grouping, new Partitioner.Hash(64), type, Set.of(), List.of());
    return new Job("job", List.of(), units, shuffle, null, List.of(), settings, null);
  }

  private static JobConf cluster(Map<String, String> settings) throws IOException {
    JobConf conf = Configurations.forJob(settings);
    conf.set(MRConfig.FRAMEWORK_NAME, "yarn");
    return conf;
  }

  @Test
  void mapsGetAbout128MegabytesAndSmallFilesArePacked() throws IOException {
    JobConf conf = cluster(Map.of());

    assertThat(Sizing.mapBounds(job(32, 15 * MEGABYTE, Map.of()), conf))
        .containsExactly(0, 8, 16, 24, 32);
    assertThat(Sizing.mapBounds(job(3_000, 100, Map.of()), conf))
        .containsExactly(0, 1_000, 2_000, 3_000);
    assertThat(Sizing.mapBounds(job(0, 0, Map.of()), conf)).containsExactly(0, 0);
  }

  @Test
  void reducersFollowTheInputUnlessANumberIsGiven() throws IOException {
    Map<String, String> five = Map.of(MRJobConfig.NUM_REDUCES, "5");

    assertThat(Sizing.reducers(job(1, MEGABYTE, Map.of()), cluster(Map.of()))).isEqualTo(1);
    assertThat(Sizing.reducers(job(320, 16 * MEGABYTE, Map.of()), cluster(Map.of()))).isEqualTo(10);
    assertThat(Sizing.reducers(job(9_000, 16 * MEGABYTE, Map.of()), cluster(Map.of())))
        .isEqualTo(64);
    assertThat(Sizing.reducers(job(320, 16 * MEGABYTE, five), cluster(five))).isEqualTo(5);
    Map<String, String> many = Map.of(MRJobConfig.NUM_REDUCES, "many");
    assertThatThrownBy(() -> Sizing.reducers(job(1, 1, many), cluster(many)))
        .hasMessageContaining("mapreduce.job.reduces is \"many\"");
  }
}
