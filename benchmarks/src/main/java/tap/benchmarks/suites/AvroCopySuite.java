package tap.benchmarks.suites;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import tap.benchmarks.harness.Bench;
import tap.benchmarks.harness.Commands;
import tap.benchmarks.harness.Contender;
import tap.benchmarks.harness.Job;
import tap.benchmarks.harness.Measurement;
import tap.benchmarks.harness.Rows;
import tap.benchmarks.harness.Suite;
import tap.benchmarks.harness.Target;
import tap.benchmarks.peers.AvroLoop;
import tap.benchmarks.programs.EventPipelines;

/** An Avro to Avro copy of the events, against a loop over Avro's reader and writer. */
public final class AvroCopySuite implements Suite {
  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    List<String> tap = Commands.program(EventPipelines.class);
    Path avro = bench.input().folder().resolve("events-avro");
    Measurement.of(
        new Job("copy", List.of(bench.input().events()), Rows.NONE).appendTo(tap, avro),
        bench.newFolder());

    Job job = new Job("copy", List.of(avro), AvroCopySuite::digest);
    bench.compare(
        "Avro copy",
        List.of(
            Contender.of("tap", tap, job),
            Contender.of("loop", Commands.program(AvroLoop.class), job)),
        new Target("tap", "loop", 1));
  }

  private static Rows.Digest digest(Path out) throws IOException {
    Rows.Digest digest = new Rows.Digest(0, 0);
    for (Path part : Rows.parts(out)) {
      try (var in = new DataFileReader<GenericRecord>(part.toFile(), new GenericDatumReader<>())) {
        for (GenericRecord event : in) {
          digest =
              digest.plus(
                  event.get(0) + "\t" + event.get(1) + "\t" + event.get(2) + "\t" + event.get(3),
                  true);
        }
      }
    }
    return digest;
  }
}
