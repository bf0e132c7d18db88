package tap.examples.cluster;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.avro.Schema;
import tap.BaseMapper;
import tap.Phase;
import tap.Pipe;
import tap.RunReport;
import tap.Tap;
import tap.TapContext;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.Secret;
import tap.format.Source;
import tap.format.Split;
import tap.formats.TsvFormat;
import tap.type.RecordType;

/**
 * A user's program with a plain main: a phase with a combiner and, beside it, a reduce-side join
 * with a secondary sort. One task of each fails once, after it has written and counted.
 */
public final class ClusterPipeline {
  private static final String PASSWORD = "open sesame";
  private static final Set<String> IGNORED = new HashSet<>();
  private static final Pattern SPACE = Pattern.compile(" ");
  private static final Pipe<OneField> LENGTHS = Pipe.of(OneField.class);
  private static String suffix = "";

  private ClusterPipeline() {}

  public enum Size {
    SHORT,
    LONG
  }

  public record Word(Size size, byte[] bytes, long count) {}

  public record Tagged(int team, int id, String name) {}

  public record Member(String team, int rank, int id) {}

  public static final class OneField {
    public int length;
  }

  /** Throws the first time only, in whichever process that is. */
  private static void failOnce(TapContext<?> context, String name) {
    String folder = context.get("failures");
    if (folder != null && new File(folder, name).mkdir()) {
      throw new IllegalStateException("planned failure");
    }
  }

  /** Counts what a task sees of its container. */
  private static void observe(TapContext<?> context) {
    context.count("process " + ProcessHandle.current().pid(), 1);
    String avro = Schema.class.getProtectionDomain().getCodeSource().getLocation().getPath();
    context.count("saw the cluster's Avro", avro.contains("avro-1.") ? 1 : 0);
    context.count("saw the cached side input", Files.exists(Path.of("tap-side-0")) ? 1 : 0);
    try {
      if (Files.exists(Path.of("job.xml"))) {
        String shown = Files.readString(Path.of("job.xml"));
        String sent = Files.readString(Path.of("tap-job"), StandardCharsets.ISO_8859_1);
        context.count("read " + Files.readString(Path.of("notes/motto.txt")), 1);
        context.count("saw a payload that others can read", isPublic(Path.of("tap-job")) ? 1 : 0);
        context.count("saw the setting", shown.contains("good morning") ? 1 : 0);
        context.count(
            "saw a password", shown.contains("sesame") || sent.contains(PASSWORD) ? 1 : 0);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** YARN keeps a file that all users may read in a cache that all share. */
  private static boolean isPublic(Path cached) throws IOException {
    return !cached.toRealPath().toString().contains("/usercache/");
  }

  public static final class Words extends BaseMapper<String, Word> {
    private final Pipe<String> stop;

    Words(Pipe<String> stop) {
      this.stop = stop;
    }

    @Override
    public void map(String line, TapContext<Word> context) {
      Set<String> dropped = new HashSet<>(IGNORED);
      context.read(stop).forEach(dropped::add);
      for (String word : SPACE.split(line)) {
        if (!dropped.contains(word)) {
          Size size = word.length() < 4 ? Size.SHORT : Size.LONG;
          context.write(new Word(size, word.getBytes(StandardCharsets.UTF_8), 1));
          context.count("words", 1);
        }
      }
      OneField length = new OneField();
      length.length = line.length();
      context.write(LENGTHS, length);
      if (line.equals("twice")) {
        observe(context);
        failOnce(context, "map");
      }
    }
  }

  private static Word sum(Iterable<Word> group) {
    Word total = null;
    for (Word word : group) {
      total =
          new Word(word.size(), word.bytes(), word.count() + (total == null ? 0 : total.count()));
    }
    return total;
  }

  private static void members(Iterable<Tagged> team, TapContext<Member> context) {
    Iterator<Tagged> sorted = team.iterator();
    String name = sorted.next().name() + context.get("greeting");
    for (int rank = 1; sorted.hasNext(); rank++) {
      int id = sorted.next().id();
      context.write(new Member(name, rank, id));
      context.count("members", 1);
      if (id == 500) {
        failOnce(context, "reduce");
      }
    }
  }

  /** Names for ten teams, from a source that needs a password. */
  private record Teams(Secret password) implements Source<Tagged>, Split<Tagged> {
    @Override
    public String describe() {
      return "teams";
    }

    @Override
    public Optional<String> version() {
      return Optional.of("1");
    }

    @Override
    public List<Split<Tagged>> splits(RecordType<Tagged> type, long splitBytes) {
      return List.of(this);
    }

    @Override
    public String id() {
      return "all";
    }

    @Override
    public String path() {
      return "teams";
    }

    @Override
    public long bytes() {
      return 50;
    }

    @Override
    public RecordReader<Tagged> open(ReadContext context) {
      context.count("logins", password.reveal().equals(PASSWORD) ? 1 : 0);
      return new RecordReader<>() {
        private int team = -1;

        @Override
        public boolean next() {
          return ++team < 10;
        }

        @Override
        public Tagged record() {
          return new Tagged(team, Integer.MAX_VALUE, "team " + team + ", ");
        }

        @Override
        public String position() {
          return "team " + team;
        }

        @Override
        public void close() {}
      };
    }
  }

  /**
   * Reads {@code words}, {@code stop.txt} and {@code ids.txt} in a folder, and writes {@code out}.
   */
  static Tap define(String folder) {
    suffix = "!";
    IGNORED.add("w1");
    Pipe<String> stop = Pipe.of(String.class).at(folder + "/stop.txt");
    Pipe<Tally> tallies = Pipe.of(Tally.class).at(folder + "/out/tallies");
    new Phase()
        .named("count")
        .reads(Pipe.of(String.class).at(folder + "/words"))
        .dependsOn(stop)
        .dependsOn("notes")
        .version(1)
        .map(new Words(stop))
        .groupBy("size, bytes")
        .combine((Iterable<Word> group, TapContext<Word> out) -> out.write(sum(group)))
        .reduce(
            (Iterable<Word> group, TapContext<Tally> out) -> {
              Word total = sum(group);
              out.write(
                  new Tally(
                      new String(total.bytes(), StandardCharsets.UTF_8) + suffix, total.count()));
            })
        .writes(tallies, LENGTHS.at(folder + "/out/lengths.avro"));

    Pipe<Member> members =
        Pipe.of(Member.class).at(folder + "/out/members").format(new TsvFormat());
    new Phase()
        .named("join")
        .reads(
            Pipe.of(String.class).at(folder + "/ids.txt"),
            (String id, TapContext<Tagged> out) ->
                out.write(new Tagged(Integer.parseInt(id) % 10, Integer.parseInt(id), "")))
        .reads(
            Pipe.of(Tagged.class).source(new Teams(Secret.of("password of teams", PASSWORD))),
            (Tagged team, TapContext<Tagged> out) -> out.write(team))
        .shuffles(Tagged.class)
        .groupBy("team")
        .sortBy("id desc")
        .reduce(ClusterPipeline::members)
        .version(1)
        .writes(members);
    return new Tap(ClusterPipeline.class)
        .named("pipeline")
        .produces(tallies, members)
        .set("greeting", "good morning")
        .set("db.password", "closed sesame")
        // Two map tasks and eight reducers for the count, and four reducers for the join.
        .splitSize(1_000)
        .set("mapreduce.input.fileinputformat.split.maxsize", "2m")
        .set("mapreduce.job.reduces", 8);
  }

  /** Takes the folder, and a local one in which failures are noted. Prints what was counted. */
  public static void main(String[] args) {
    System.out.println("main began");
    Tap tap = define(args[0]).set("failures", args[1]);
    System.out.println("avro: " + Schema.class.getProtectionDomain().getCodeSource().getLocation());
    RunReport report = tap.run();
    System.out.println("ran " + report.ran());
    report.counters().forEach((name, count) -> System.out.println("counted " + name + "=" + count));
  }
}
