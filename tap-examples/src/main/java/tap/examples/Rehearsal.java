package tap.examples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tap.TapApp;

/**
 * Runs some examples on a few rows, twice, so that the JVM loads what a working run and an
 * up-to-date run need. {@code bin/example} archives those classes, which shortens every start.
 */
final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    Path folder = Files.createTempDirectory("tap-rehearsal");
    try {
      String text = write(folder.resolve("text.txt"), "to be or not to be\n");
      String events = write(folder.resolve("events.tsv"), "user\tts\tpage\tcents\nada\t1\t/\t5\n");
      String users = write(folder.resolve("users.tsv"), "user\tcountry\nada\tuk\n");
      String documents = write(folder.resolve("docs.tsv"), "doc_id\ttext\nd\tto be\n");
      String stopWords = write(folder.resolve("stop.tsv"), "stop\nto\n");
      Map<String, List<String>> inputs =
          Map.of(
              "wordcount",
              List.of(text),
              "sessions",
              List.of(events),
              "revenue",
              List.of(events, users),
              "tfidf",
              List.of(documents, stopWords));
      for (Main.Example example : Main.EXAMPLES) {
        List<String> input = inputs.get(example.name());
        if (input != null) {
          String out = folder.resolve(example.name()).toString();
          String[] arguments = Stream.concat(input.stream(), Stream.of(out)).toArray(String[]::new);
          run(example, arguments);
          run(example, arguments);
        }
      }
    } finally {
      try (Stream<Path> paths = Files.walk(folder)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }

  private static void run(Main.Example example, String[] arguments)
      throws ReflectiveOperationException {
    example.load().asSubclass(TapApp.class).getDeclaredConstructor().newInstance().run(arguments);
  }

  private static String write(Path file, String content) throws IOException {
    return Files.writeString(file, content).toString();
  }
}
