package tap.internal.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.mapred.AvroKey;
import org.apache.avro.mapreduce.AvroJob;
import org.apache.avro.mapreduce.AvroKeyInputFormat;
import org.apache.avro.mapreduce.AvroKeyOutputFormat;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tap.MapFunction;
import tap.Phase;
import tap.Pipe;
import tap.RunReport;
import tap.Tap;
import tap.type.Key;

/** What only the Hadoop engine does, on the local job runner. */
class LocalRunnerTest {
  private static final Schema TWICE =
      SchemaBuilder.record("Twice").fields().requiredString("key").requiredInt("value").endRecord();
  private static final CyclicBarrier BOTH = new CyclicBarrier(2);
  private static final CountDownLatch STARTED = new CountDownLatch(1);
  private static final AtomicInteger MAPPING = new AtomicInteger();

  public record Item(String key, int value) {}

  @TempDir Path dir;

  private Tap tap() {
    return new Tap(getClass()).engine("hadoop").quiet(true);
  }

  private Pipe<Item> mapped(String name, MapFunction<Item, Item> mapper) {
    Pipe<Item> out = Pipe.of(Item.class).at(dir.resolve(name).toString());
    new Phase()
        .named(name)
        .reads(Pipe.from(Item.class, List.of(new Item("a", 1), new Item("b", 2))), mapper)
        .writes(out);
    return out;
  }

  /** A mapper that knows nothing of Tap. */
  static final class Doubler
      extends Mapper<AvroKey<GenericRecord>, NullWritable, AvroKey<GenericRecord>, NullWritable> {
    @Override
    protected void map(AvroKey<GenericRecord> in, NullWritable none, Context context)
        throws IOException, InterruptedException {
      GenericRecord out = new GenericData.Record(TWICE);
      out.put("key", in.datum().get("key"));
      out.put("value", 2 * (int) in.datum().get("value"));
      context.write(new AvroKey<>(out), none);
    }
  }

  @Test
  void aPlainAvroJobReadsTapsOutputAndTapReadsIts() throws Exception {
    tap().produces(mapped("taps", (item, out) -> out.write(item))).run();
    Job job = Job.getInstance();
    Configuration conf = job.getConfiguration();
    conf.set("hadoop.tmp.dir", dir + "/tmp");
    conf.set("mapreduce.jobtracker.staging.root.dir", dir + "/staging");
    conf.setInt(Job.COMPLETION_POLL_INTERVAL_KEY, 20);
    conf.set("mapreduce.input.fileinputformat.inputdir", dir + "/taps");
    conf.set("mapreduce.output.fileoutputformat.outputdir", dir + "/hadoops");
    job.setInputFormatClass(AvroKeyInputFormat.class);
    job.setMapperClass(Doubler.class);
    job.setNumReduceTasks(0);
    job.setOutputFormatClass(AvroKeyOutputFormat.class);
    AvroJob.setOutputKeySchema(job, TWICE);
    AvroJob.setDataModelClass(job, GenericData.class);
    assertThat(job.waitForCompletion(false)).isTrue();

    Pipe<Item> sorted = Pipe.of(Item.class).at(dir + "/sorted");
    new Phase()
        .reads(Pipe.of(Item.class).at(dir + "/hadoops"))
        .groupBy("value desc")
        .writes(sorted);
    try (Stream<Item> rows = tap().read(sorted)) {
      assertThat(rows).containsExactly(new Item("b", 4), new Item("a", 2));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"with space", "50%20 #1 a:b [x]?", "a,b", "a$b"})
  void aFoldersNameIsTakenAsItIs(String name) throws IOException {
    Path in = Files.writeString(dir.resolve("in.txt"), "b\na\n");
    Path out = dir.resolve(name).resolve("out.txt");
    Pipe<String> sorted = Pipe.of(String.class).at(out.toString());
    new Phase().reads(Pipe.of(String.class).at(in.toString())).groupBy(Key.whole()).writes(sorted);

    tap().produces(sorted).run();

    assertThat(out).hasContent("a\nb\n");
    assertThat(dir.toFile().list()).containsExactlyInAnyOrder("in.txt", name);
  }

  @Test
  void independentPhasesRunTogether() {
    MapFunction<Item, Item> meet = (item, out) -> BOTH.await(60, TimeUnit.SECONDS);

    assertThat(tap().produces(mapped("a", meet), mapped("b", meet)).run().ran())
        .containsExactlyInAnyOrder("a", "b");
  }

  @Test
  void anInterruptStopsTheTasksAndLeavesNothing() throws Exception {
    Pipe<Item> endless =
        mapped(
            "endless",
            (item, out) -> {
              MAPPING.incrementAndGet();
              STARTED.countDown();
              try {
                new CountDownLatch(1).await();
              } finally {
                MAPPING.decrementAndGet();
              }
            });
    FutureTask<RunReport> run = new FutureTask<>(() -> tap().produces(endless).run());
    Thread runner = new Thread(run);
    runner.start();
    assertThat(STARTED.await(60, TimeUnit.SECONDS)).isTrue();

    runner.interrupt();

    assertThatThrownBy(run::get).hasMessageContaining("nterrupted");
    assertThat(MAPPING).hasValue(0);
    assertThat(dir.resolve("endless")).doesNotExist();
    assertThat(dir.resolve(".endless.tap")).doesNotExist();
  }

  @Test
  void aClusterThatDoesNotAnswerIsReportedAtOnce() throws IOException {
    // Bound but not listening, so that nobody else can have the port.
    try (Socket port = new Socket()) {
      port.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      Tap tap =
          tap()
              .set("mapreduce.framework.name", "yarn")
              .set("yarn.resourcemanager.address", "localhost:" + port.getLocalPort())
              .set("yarn.resourcemanager.connect.max-wait.ms", 1_000)
              .produces(mapped("out", (item, out) -> out.write(item)));

      assertThatThrownBy(tap::run)
          .hasMessageContainingAll("does not answer", "HADOOP_CONF_DIR", ":" + port.getLocalPort());
    }
  }
}
