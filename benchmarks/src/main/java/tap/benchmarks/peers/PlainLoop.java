package tap.benchmarks.peers;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The workloads as one would write them with no framework: one thread, everything on the heap. */
public final class PlainLoop {
  private PlainLoop() {}

  /** Takes {@code WORKLOAD INPUTS OUT}. */
  public static void main(String[] args) throws IOException {
    Map<String, long[]> totals =
        switch (args[0]) {
          case "wordcount" -> wordCount(args[1]);
          case "revenue" -> revenue(args[1], args[2]);
          case "sessions" -> sessions(args[1]);
          default -> throw new IllegalArgumentException("No workload " + args[0]);
        };
    Path folder = Files.createDirectories(Path.of(args[args.length - 1]));
    try (Writer out = Files.newBufferedWriter(folder.resolve("part.tsv"))) {
      for (Map.Entry<String, long[]> total : totals.entrySet()) {
        out.write(total.getKey() + '\t' + total.getValue()[0] + '\n');
      }
    }
  }

  private static Map<String, long[]> wordCount(String text) throws IOException {
    Map<String, long[]> counts = new HashMap<>();
    forEachLine(
        text,
        false,
        line -> {
          for (String word : line.split(" ")) {
            counts.computeIfAbsent(word, key -> new long[1])[0]++;
          }
        });
    return counts;
  }

  private static Map<String, long[]> revenue(String events, String users) throws IOException {
    Map<String, String> countries = new HashMap<>();
    forEachRow(users, user -> countries.put(user[0], user[1]));
    Map<String, long[]> cents = new HashMap<>();
    forEachRow(
        events,
        event -> {
          String country = countries.get(event[0]);
          if (country != null) {
            cents.computeIfAbsent(country, key -> new long[1])[0] += Long.parseLong(event[3]);
          }
        });
    return cents;
  }

  private static Map<String, long[]> sessions(String events) throws IOException {
    Map<String, List<Long>> timesByUser = new HashMap<>();
    forEachRow(
        events,
        event ->
            timesByUser
                .computeIfAbsent(event[0], key -> new ArrayList<>())
                .add(Long.parseLong(event[1])));
    Map<String, long[]> sessions = new HashMap<>();
    timesByUser.forEach(
        (user, times) -> {
          Collections.sort(times);
          long count = 1;
          for (int i = 1; i < times.size(); i++) {
            if (times.get(i) - times.get(i - 1) > 1800) {
              count++;
            }
          }
          sessions.put(user, new long[] {count});
        });
    return sessions;
  }

  private static void forEachRow(String folder, Consumer<String[]> action) throws IOException {
    forEachLine(folder, true, line -> action.accept(line.split("\t")));
  }

  private static void forEachLine(String folder, boolean hasHeader, Consumer<String> action)
      throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(Path.of(folder))) {
      for (Path file : files) {
        try (BufferedReader in = Files.newBufferedReader(file)) {
          if (hasHeader) {
            in.readLine();
          }
          for (String line = in.readLine(); line != null; line = in.readLine()) {
            action.accept(line);
          }
        }
      }
    }
  }
}
