package tap.benchmarks.suites;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import tap.benchmarks.harness.Bench;
import tap.benchmarks.harness.Commands;
import tap.benchmarks.harness.Job;
import tap.benchmarks.harness.Measurement;
import tap.benchmarks.harness.Rows;
import tap.benchmarks.harness.Suite;
import tap.benchmarks.harness.Workload;
import tap.benchmarks.peers.Download;
import tap.servers.HttpProxy;
import tap.servers.SeaweedFs;

/**
 * Word count from S3 to S3 beside the local run and a plain download, and the requests that an
 * up-to-date check takes. The server is on this machine, and shares its cores.
 */
public final class S3Suite implements Suite {
  private static final int OBJECTS = 10_000;
  private static final int MOST_REQUESTS = 29;

  private final SeaweedFs s3 = SeaweedFs.get();

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    countWords(bench);
    checkManyObjects(bench);
  }

  private void countWords(Bench bench) throws IOException, InterruptedException {
    Job job = Workload.WORDCOUNT.on(bench.input());
    Path text = job.inputs().get(0);
    String input = s3.newFolder();
    for (Path file : Rows.parts(text)) {
      s3.put(input + "/" + file.getFileName(), Files.readAllBytes(file));
    }
    List<Measurement> local = new ArrayList<>();
    List<Measurement> download = new ArrayList<>();
    List<Measurement> remote = new ArrayList<>();
    for (int round = 0; round < bench.rounds(); round++) {
      Path out = bench.newFolder().resolve("out");
      local.add(measure(bench, Commands.example(), "wordcount", text.toString(), out.toString()));
      String prefix = SeaweedFs.key(input) + "/";
      download.add(measure(bench, Commands.program(Download.class), SeaweedFs.BUCKET, prefix, "."));
      String output = s3.newFolder() + "/out";
      remote.add(measure(bench, Commands.example(), "wordcount", input, output));
      Path fetched = bench.newFolder();
      for (String name : s3.names(output)) {
        Files.write(fetched.resolve(name), s3.bytes(output + "/" + name));
      }
      if (!job.rows().digest(fetched).equals(job.rows().digest(out))) {
        throw new IllegalStateException("the rows on S3 differ from the local ones");
      }
    }
    String title = "wordcount on S3";
    bench.addTimes(title, "tap, S3 to S3", remote);
    bench.addTimes(title, "tap, local", local);
    bench.addTimes(title, "download", download);
    double ratio =
        Measurement.median(remote) / (Measurement.median(local) + Measurement.median(download));
    bench.addRatio(title, "S3 to S3 / (local + download)", ratio, 1.3);
  }

  private void checkManyObjects(Bench bench) throws IOException, InterruptedException {
    String folder = s3.newFolder();
    IntStream.range(0, OBJECTS)
        .parallel()
        .forEach(i -> s3.put(folder + "/in/" + i % 100 + "/" + i + ".txt", "w" + i));
    String[] arguments = {"wordcount", folder + "/in", folder + "/out"};
    String title = "10,000 objects";
    bench.addTimes(title, "tap, first run", List.of(measure(bench, Commands.example(), arguments)));
    try (HttpProxy proxy = new HttpProxy(s3.port(), request -> HttpProxy.Fault.NONE)) {
      List<String> proxied = Commands.example("-Daws.endpointUrlS3=" + proxy.endpoint());
      bench.addTimes(title, "tap, up to date", List.of(measure(bench, proxied, arguments)));
      bench.addRatio(title, "requests when up to date", proxy.requests().size(), MOST_REQUESTS);
    }
  }

  /** Each run has a new folder, and so an empty disk. */
  private Measurement measure(Bench bench, List<String> program, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of("env"));
    s3.environment().forEach((name, value) -> command.add(name + "=" + value));
    command.addAll(program);
    command.addAll(List.of(arguments));
    return Measurement.of(command, bench.newFolder());
  }
}
