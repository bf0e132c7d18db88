package tap.benchmarks.input;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The input at one scale. Each folder is generated when first asked for and then kept; the same
 * scale always gives the same bytes. Text, events and users together take 1.2 GB at scale 1.
 */
public final class Input {
  private static final int FILES = 8;
  private static final int WORDS_IN_A_LINE = 12;
  private static final int VOCABULARY = 500_000;

  private interface Lines {
    void append(long row, SplittableRandom random, StringBuilder to);
  }

  private final Path folder;
  private final double scale;

  /** The input of this scale, in a folder of its own under {@code data}. */
  public Input(Path data, double scale) {
    String name = BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
    this.folder = data.toAbsolutePath().resolve("scale-" + name);
    this.scale = scale;
  }

  /** Where a suite may keep input that it derives from this one. */
  public Path folder() {
    return folder;
  }

  /** Lines of words drawn by Zipf's law. */
  public Path text() {
    return generate(
        "text",
        ".txt",
        "",
        FILES,
        scaled(8_000_000),
        () -> {
          String[] words = vocabulary();
          Zipf ranks = new Zipf(words.length);
          return (row, random, to) -> {
            for (int i = 0; i < WORDS_IN_A_LINE; i++) {
              to.append(i == 0 ? "" : " ").append(words[ranks.next(random)]);
            }
          };
        });
  }

  /** Lines of random words of six letters, of which more than nine in ten occur only once. */
  public Path uniqueText() {
    return generate(
        "unique",
        ".txt",
        "",
        FILES,
        scaled(2_000_000),
        () ->
            (row, random, to) -> {
              for (int i = 0; i < WORDS_IN_A_LINE; i++) {
                to.append(i == 0 ? "" : " ").append(word(6, random));
              }
            });
  }

  /** Rows of {@code user, ts, page, cents}. */
  public Path events() {
    return generate(
        "events",
        ".tsv",
        "user\tts\tpage\tcents\n",
        FILES,
        scaled(20_000_000),
        () -> {
          Zipf pages = new Zipf(50_000);
          long users = userCount();
          return (row, random, to) -> {
            to.append('u').append(random.nextLong(users));
            to.append('\t').append(random.nextInt(86_400));
            to.append("\t/page/").append(pages.next(random));
            to.append('\t').append(random.nextInt(10_000));
          };
        });
  }

  /** Rows of {@code user, country}, one for each user. */
  public Path users() {
    return generate(
        "users",
        ".tsv",
        "user\tcountry\n",
        1,
        userCount(),
        () -> {
          Zipf countries = new Zipf(200);
          return (row, random, to) ->
              to.append('u').append(row).append("\tc").append(countries.next(random));
        });
  }

  /** Rows of {@code page, since, price}: each page's price changes 20 times in the day. */
  public Path prices() {
    long pages = 50_000;
    int changes = 20;
    int seconds = 86_400 / changes;
    return generate(
        "prices",
        ".tsv",
        "page\tsince\tprice\n",
        1,
        Math.min(pages * changes, scaled(pages * changes)),
        () ->
            (row, random, to) -> {
              to.append("/page/").append(row / changes);
              to.append('\t').append(row % changes * seconds + random.nextInt(seconds));
              to.append('\t').append(random.nextInt(10_000));
            });
  }

  private long userCount() {
    return scaled(1_000_000);
  }

  private long scaled(long count) {
    return Math.max(1, Math.round(count * scale));
  }

  /** Distinct words by rank, from 2 letters for the commonest to 9. */
  private static String[] vocabulary() {
    SplittableRandom random = new SplittableRandom(0);
    Set<String> words = new LinkedHashSet<>();
    while (words.size() < VOCABULARY) {
      int length = 2 + (int) (8 * Math.log(words.size() + 1) / Math.log(VOCABULARY + 1));
      words.add(word(length, random));
    }
    return words.toArray(String[]::new);
  }

  private static String word(int length, SplittableRandom random) {
    char[] letters = new char[length];
    for (int i = 0; i < length; i++) {
      letters[i] = (char) ('a' + random.nextInt(26));
    }
    return new String(letters);
  }

  private Path generate(
      String name, String extension, String header, int files, long rows, Supplier<Lines> source) {
    Path done = folder.resolve(name);
    if (Files.isDirectory(done)) {
      return done;
    }
    System.err.println("Generating " + done);
    try {
      Path partial = Files.createDirectories(folder.resolve(name + ".partial"));
      Lines lines = source.get();
      IntStream.range(0, files)
          .parallel()
          .forEach(
              i -> {
                String file = name + "-" + i + extension;
                write(
                    partial.resolve(file),
                    header,
                    rows * i / files,
                    rows * (i + 1) / files,
                    lines,
                    new SplittableRandom(file.hashCode()));
              });
      return Files.move(partial, done);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void write(
      Path file, String header, long from, long to, Lines lines, SplittableRandom random) {
    try (Writer out = Files.newBufferedWriter(file)) {
      StringBuilder text = new StringBuilder(header);
      for (long row = from; row < to; row++) {
        lines.append(row, random, text);
        if (text.append('\n').length() > 1 << 16) {
          out.append(text);
          text.setLength(0);
        }
      }
      out.append(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
