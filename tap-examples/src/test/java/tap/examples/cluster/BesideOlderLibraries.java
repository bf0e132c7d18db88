package tap.examples.cluster;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.LogicalTypes;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapContext;
import tap.TapException;

/** A plain main, which under {@code hadoop jar} has the cluster's Avro 1.11. */
public final class BesideOlderLibraries {
  record Visit(Instant time) {}

  private BesideOlderLibraries() {}

  /** Takes a folder. Its phases run in this process. */
  public static void main(String[] args) {
    System.out.println("main began");
    copy(args[0], "avro", Instant.ofEpochSecond(1, 2));
    copy(args[0], "parquet", Instant.ofEpochSecond(1));

    Pipe<String> names = Pipe.of(String.class).at(args[0] + "/names.txt");
    new Phase()
        .reads(
            Pipe.from(String.class, List.of("")),
            (String in, TapContext<String> out) ->
                out.write(LogicalTypes.timestampNanos().getName()))
        .writes(names);
    try {
      tap().produces(names).run();
    } catch (TapException needsNewerAvro) {
      System.out.println(needsNewerAvro.getMessage());
    }
  }

  private static Tap tap() {
    return new Tap(BesideOlderLibraries.class).engine("local").quiet(true);
  }

  private static void copy(String folder, String format, Instant time) {
    Pipe<Visit> file = Pipe.of(Visit.class).at(folder + "/visits." + format);
    new Phase().reads(Pipe.from(Visit.class, List.of(new Visit(time)))).writes(file);
    try (Stream<Visit> visits = tap().read(file)) {
      System.out.println(format + " " + visits.toList());
    }
  }
}
