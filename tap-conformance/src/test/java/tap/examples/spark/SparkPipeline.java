package tap.examples.spark;

import com.google.protobuf.RuntimeVersion;
import com.google.protobuf.Timestamp;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import tap.BaseMapper;
import tap.BaseReducer;
import tap.Phase;
import tap.Pipe;
import tap.RunReport;
import tap.Tap;
import tap.TapContext;
import tap.TapException;
import tap.examples.cluster.Tally;
import tap.format.Secret;
import tap.format.text.TextFormat;
import tap.formats.TsvFormat;
import tap.relational.Aggregates;
import tap.relational.Relation;
import tap.relational.TfIdf;
import tap.relational.Tokenizer;

/**
 * A user's program with a plain main: a join, a secondary sort, TF-IDF, and an executor's death.
 */
public final class SparkPipeline {
  static final String PASSWORD = "open-sesame";

  private static final Secret LOGIN = Secret.of("password of the tests", PASSWORD);
  private static long bonus;

  record Event(String user, long ts, long cents) {}

  record User(String user, String country) {}

  record Sale(String country, long cents) {}

  record Document(String id, String text) {}

  record Weight(String id, String word, double tfidf) {}

  record Drawn(int lot, long ts) {}

  private SparkPipeline() {}

  /** Reads {@code events.csv}, {@code users.csv} and {@code documents.csv} in a folder. */
  static Tap define(String folder) {
    Tap tap = new Tap(SparkPipeline.class).named("shop").splitSize(4_000);
    bonus = 7;
    Pipe<Event> events = Pipe.of(Event.class).at(folder + "/events.csv");

    Pipe<Tally> revenue = Pipe.of(Tally.class).at(folder + "/out/revenue.parquet");
    Relation.of(events)
        .join(
            Relation.of(Pipe.of(User.class).at(folder + "/users.csv")),
            Event::user,
            User::user,
            Sale.class,
            (event, user) -> new Sale(user.country(), event.cents() + bonus))
        .groupBy(Sale::country)
        .aggregate(Aggregates.sumLong(Sale::cents), Tally.class, Tally::new)
        .writes(revenue);

    Pipe<String> histories =
        Pipe.of(String.class).at(folder + "/out/histories").format(new TextFormat());
    Pipe<Timestamp> latest = Pipe.of(Timestamp.class).at(folder + "/out/latest.pb");
    new Phase()
        .named("histories")
        .reads(events)
        .groupBy("user")
        .sortBy("ts desc")
        .reduce(
            (Iterable<Event> history, TapContext<String> out) -> {
              List<Long> times = new ArrayList<>();
              history.forEach(event -> times.add(event.ts()));
              out.write(times.toString());
              out.write(latest, Timestamp.newBuilder().setSeconds(times.get(0)).build());
              out.count("users", 1);
            })
        .writes(histories, latest);

    Pipe<Weight> weights =
        Pipe.of(Weight.class).at(folder + "/out/weights").format(new TsvFormat());
    TfIdf.using(Tokenizer.words())
        .score(
            Relation.of(Pipe.of(Document.class).at(folder + "/documents.csv")),
            Document::id,
            Document::text)
        .map(Weight.class, score -> new Weight(score.document(), score.word(), score.tfidf()))
        .writes(weights);

    return tap.produces(revenue, histories, latest, weights);
  }

  /** Gives each event a random key, so that no two attempts write the same. */
  static final class Draw extends BaseMapper<Event, Drawn> {
    private final Secret login = LOGIN;

    @Override
    public void map(Event event, TapContext<Drawn> out) {
      out.write(new Drawn(ThreadLocalRandom.current().nextInt(), event.ts()));
      out.count("drawn", login.reveal().equals(out.get("db.pwd")) ? 1 : 0);
    }
  }

  /** Kills its executor once, in the last partition, when it has written and counted. */
  static final class Die extends BaseReducer<Drawn, String> {
    @Override
    public void reduce(Iterable<Drawn> group, TapContext<String> out) {
      for (Drawn drawn : group) {
        out.write(Long.toString(drawn.ts()));
        out.count("kept", 1);
      }
    }

    @Override
    public void cleanup(TapContext<String> out) throws Exception {
      out.count("protobuf " + protobufVersion(), 1);
      out.count("read " + Files.readString(Path.of("notes/motto.txt")), 1);
      out.count(
          "in the driver", out.get("driver").equals("" + ProcessHandle.current().pid()) ? 1 : 0);
      if (out.splitIndex() == 7 && new File(out.get("mark")).mkdir()) {
        Runtime.getRuntime().halt(137);
      }
    }
  }

  /** The field is a constant, which the compiler would copy. */
  private static Object protobufVersion() throws ReflectiveOperationException {
    return RuntimeVersion.class.getField("MINOR").get(null);
  }

  private static Tap lottery(String folder, String mark) {
    Pipe<String> times = Pipe.of(String.class).at(folder + "/out/times.txt");
    new Phase()
        .named("lottery")
        .reads(Pipe.of(Event.class).at(folder + "/events.csv"))
        .map(Draw.class)
        .groupBy("lot")
        .reduce(Die.class)
        .dependsOn("notes")
        .version(1)
        .writes(times);
    return new Tap(SparkPipeline.class)
        .named("lottery")
        .splitSize(4_000)
        .set("tap.spark.task.bytes", 5_000)
        .set("mark", mark)
        .set("driver", ProcessHandle.current().pid())
        .set("db.pwd", PASSWORD)
        .produces(times);
  }

  private static void attempt(String from, String to) {
    Pipe<String> numbers = Pipe.of(String.class).at(to);
    new Phase()
        .reads(
            Pipe.of(String.class).at(from),
            (String line, TapContext<String> out) -> out.write("" + Integer.parseInt(line)))
        .writes(numbers);
    try {
      new Tap(SparkPipeline.class).named("numbers").produces(numbers).run();
    } catch (TapException e) {
      System.out.println(e.getMessage());
    }
  }

  /** Takes the folder and, for the runs that go wrong, the path of a mark to be made. */
  public static void main(String[] args) throws ReflectiveOperationException {
    System.out.println("main began");
    RunReport report = define(args[0]).run();
    System.out.println("ran " + report.ran().size() + ", counted " + report.counters());
    System.out.println("protobuf " + protobufVersion());
    if (args.length > 1) {
      System.out.println("lottery " + lottery(args[0], args[1]).run().counters());
      attempt(args[0] + "/numbers.txt", args[0] + "/out/numbers.txt");
      // Each process has a folder of its own at this path, as each machine has a disk.
      attempt("/proc/self/cwd/notes/motto.txt", args[0] + "/out/numbers.txt");
    }
  }
}
