package tap.benchmarks.suites;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import tap.benchmarks.harness.Bench;
import tap.benchmarks.harness.Commands;
import tap.benchmarks.harness.Job;
import tap.benchmarks.harness.Measurement;
import tap.benchmarks.harness.Suite;
import tap.benchmarks.harness.Target;
import tap.benchmarks.harness.Workload;
import tap.benchmarks.programs.Additions;

/** What keeping work costs and saves, on the input cut into 100 files. */
public final class IncrementalSuite implements Suite {
  private static final int FILES = 100;
  private static final int ADDITIONS = 200;
  // Single additions are too short to time alone.
  private static final int SAMPLE = 9;

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    for (Workload workload : bench.workloads()) {
      if (workload != Workload.SESSIONS) {
        measure(bench, workload);
      }
    }
  }

  private static void measure(Bench bench, Workload workload)
      throws IOException, InterruptedException {
    boolean words = workload == Workload.WORDCOUNT;
    String title = workload + ", 100 files";
    Path project = bench.newFolder();
    List<Path> inputs = new ArrayList<>(workload.on(bench.input()).inputs());
    Path spare = cut(inputs.get(0), project.resolve("in"), !words);
    inputs.set(0, project.resolve("in"));
    Job job = workload.on(inputs);
    bench.compare(
        title,
        List.of(Contenders.example("tap", job), Contenders.example("tap-keep-0", job, "--keep=0")),
        new Target("tap", "tap-keep-0", 1.15));

    double target = words ? 0.15 : 0.25;
    List<String> example = job.appendTo(Commands.example(), project.resolve("cold/out"));
    double full = Measurement.of(example, project).seconds();
    double start = Measurement.of(example, project).seconds();
    List<Measurement> cold = new ArrayList<>();
    for (int round = 0; round < bench.rounds(); round++) {
      Files.copy(spare, project.resolve("in/extra-" + round + "-" + spare.getFileName()));
      cold.add(Measurement.of(example, project));
    }
    bench.addTimes(title, "one more file, new JVM", cold);
    double added = Measurement.median(cold);
    bench.addRatio(
        title, "addition / full, new JVMs less start", (added - start) / (full - start), target);

    List<String> program = new ArrayList<>(Commands.program(Additions.class));
    program.addAll(List.of("" + ADDITIONS, spare.toString()));
    Measurement.of(job.appendTo(program, project.resolve("warm/out")), project);
    List<Measurement> runs =
        Files.readAllLines(project.resolve("log")).stream()
            .map(line -> new Measurement(Double.parseDouble(line), 0))
            .toList();
    List<Measurement> fulls = runs.subList(0, Additions.FULL_RUNS);
    List<Measurement> first = runs.subList(Additions.FULL_RUNS, Additions.FULL_RUNS + SAMPLE);
    List<Measurement> last = runs.subList(runs.size() - SAMPLE, runs.size());
    bench.addTimes(title, "full, running JVM", fulls);
    bench.addTimes(title, "first additions, running JVM", first);
    bench.addTimes(title, "200th additions, running JVM", last);
    bench.addRatio(
        title,
        "addition / full, running JVM",
        Measurement.median(first) / Measurement.median(fulls),
        target);
    bench.addRatio(
        title, "200th addition / first", Measurement.median(last) / Measurement.median(first), 2);
  }

  /** Deals the lines to 100 files in a folder and to one beside it, which it returns. */
  private static Path cut(Path source, Path folder, boolean hasHeader) throws IOException {
    List<Path> sources;
    try (Stream<Path> files = Files.list(source)) {
      sources = files.sorted().toList();
    }
    String extension = hasHeader ? ".tsv" : ".txt";
    Path spare = Files.createDirectories(folder).resolveSibling("spare" + extension);
    List<BufferedWriter> writers = new ArrayList<>(List.of(Files.newBufferedWriter(spare)));
    for (int i = 0; i < FILES; i++) {
      String name = String.format(Locale.ROOT, "early-%03d%s", i, extension);
      writers.add(Files.newBufferedWriter(folder.resolve(name)));
    }
    int next = 0;
    for (Path file : sources) {
      try (BufferedReader lines = Files.newBufferedReader(file)) {
        String header = hasHeader ? lines.readLine() + "\n" : "";
        for (String line = lines.readLine(); line != null; line = lines.readLine(), next++) {
          writers
              .get(next % writers.size())
              .write((next < writers.size() ? header : "") + line + "\n");
        }
      }
    }
    for (BufferedWriter writer : writers) {
      writer.close();
    }
    return spare;
  }
}
