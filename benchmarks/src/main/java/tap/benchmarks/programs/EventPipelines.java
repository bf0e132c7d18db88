package tap.benchmarks.programs;

import picocli.CommandLine.Parameters;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.formats.TsvFormat;

/** Copies events to Avro, or sorts them into TSV. */
public final class EventPipelines extends TapApp {
  record Event(String user, long ts, String page, long cents) {}

  @Parameters(index = "0", description = "copy or sort")
  String job = "";

  @Parameters(index = "1")
  String input = "";

  @Parameters(index = "2")
  String output = "";

  @Override
  protected void define(Tap tap) {
    Pipe<Event> result = Pipe.of(Event.class).at(output);
    Phase phase = new Phase().named(job).reads(Pipe.of(Event.class).at(input));
    switch (job) {
      case "copy" -> phase.writes(result);
      case "sort" -> phase.sortBy("ts, user, page, cents").writes(result.format(new TsvFormat()));
      default -> throw new IllegalArgumentException("No job " + job);
    }
    tap.produces(result);
  }

  /** Takes {@code copy|sort IN OUT}. */
  public static void main(String[] args) {
    new EventPipelines().runAndExit(args);
  }
}
