package tap.examples;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tap.Pipe;
import tap.RunReport;
import tap.Tap;
import tap.TapApp;
import tap.TapException;
import tap.examples.TfIdfExample.Weight;

/** TF-IDF on the sample that comes with Tap, and a look at the result. */
@Command(name = "demo", description = "Finds the words that set each sample document apart.")
public final class Demo extends TapApp {
  private static final int SHOWN = 3;

  @Option(names = "--sample", description = "A folder with documents.tsv and stopwords.tsv.")
  Path sample = inCheckout("tap-examples/sample");

  @Option(names = "--output", description = "Where to write all the scores.")
  Path output = inCheckout("target/demo/tfidf");

  private @Nullable Supplier<Stream<Weight>> result;

  @Override
  protected void define(Tap tap) {
    String documents = sample.resolve("documents.tsv").toString();
    tap.named("demo").produces(TfIdfExample.weights(documents, stopWords(), output.toString()));
    Pipe<Weight> written = Pipe.of(Weight.class).at(output.toString());
    result = () -> new Tap(Demo.class).quiet(true).read(written);
  }

  /** Runs, and returns what to show: nothing after a dry run or help. */
  String show(String... args) {
    RunReport report = run(args);
    if (result == null || !report.wouldRun().isEmpty() || report.reasons().isEmpty()) {
      return "";
    }
    Map<String, List<Weight>> byDocument = new TreeMap<>();
    try (Stream<Weight> weights = result.get()) {
      weights
          .sorted(Comparator.comparing(Weight::tfidf).reversed().thenComparing(Weight::word))
          .forEach(
              weight ->
                  byDocument
                      .computeIfAbsent(String.valueOf(weight.doc_id()), id -> new ArrayList<>())
                      .add(weight));
    }
    StringBuilder text = new StringBuilder("\nThe words that set each document apart (TF-IDF):\n");
    byDocument.forEach((id, weights) -> text.append(line(id, weights)).append('\n'));
    text.append("\nAll scores are in ").append(output).append(".\n");
    return text.append(
            report.ran().isEmpty()
                ? "Now add a word to " + stopWords() + " and run it again.\n"
                : "Run it again: with the same input, nothing reruns.\n")
        .toString();
  }

  private static String line(String id, List<Weight> weights) {
    StringBuilder line = new StringBuilder(String.format(Locale.ROOT, "  %-12s", id));
    for (Weight weight : weights.subList(0, Math.min(SHOWN, weights.size()))) {
      line.append(String.format(Locale.ROOT, "%6.2f %-10s", weight.tfidf(), weight.word()));
    }
    return line.toString().stripTrailing();
  }

  private String stopWords() {
    return sample.resolve("stopwords.tsv").toString();
  }

  private static Path inCheckout(String path) {
    Path here = Path.of("").toAbsolutePath();
    Path full = here.resolve(System.getProperty("tap.examples.home", "")).resolve(path);
    return full.startsWith(here) ? here.relativize(full) : full;
  }

  /** Runs the example. */
  public static void main(String[] args) {
    try {
      System.out.print(new Demo().show(args));
    } catch (TapException e) {
      System.err.println(e.getMessage());
      System.exit(e.exitCode());
    }
  }
}
