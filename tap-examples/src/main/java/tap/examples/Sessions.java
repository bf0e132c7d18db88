package tap.examples;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tap.BaseReducer;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.TapContext;
import tap.formats.TsvFormat;

/** A secondary sort: each user's events reach the reducer in the order of their times. */
@Command(name = "sessions", description = "Counts each user's sessions.")
public final class Sessions extends TapApp {
  private static final long LONGEST_GAP_SECONDS = 1_800;

  @Parameters(index = "0", paramLabel = "EVENTS", description = "A table with user and ts.")
  String events = "";

  @Parameters(index = "1", paramLabel = "OUT", description = "Gets TSV: user, sessions.")
  String output = "";

  /** The columns of an event that matter here; {@code ts} is in seconds. */
  public record Visit(String user, long ts) {}

  /** How many sessions a user had. */
  public record UserSessions(String user, long sessions) {}

  /** Starts a session at the first visit and after each long gap. */
  public static final class CountSessions extends BaseReducer<Visit, UserSessions> {
    @Override
    public void reduce(Iterable<Visit> visits, TapContext<UserSessions> context) {
      Visit previous = null;
      long sessions = 0;
      for (Visit visit : visits) {
        if (previous == null
            || Math.subtractExact(visit.ts(), previous.ts()) > LONGEST_GAP_SECONDS) {
          sessions++;
        }
        previous = visit;
      }
      if (previous != null) {
        context.write(new UserSessions(previous.user(), sessions));
      }
    }
  }

  @Override
  protected void define(Tap tap) {
    Pipe<UserSessions> sessions = Pipe.of(UserSessions.class).at(output).format(new TsvFormat());
    tap.named("sessions").produces(sessions);
    new Phase()
        .named("count sessions")
        .reads(Pipe.of(Visit.class).at(events))
        .groupBy("user")
        .sortBy("ts")
        .reduce(CountSessions.class)
        .writes(sessions);
  }

  /** Runs the example. */
  public static void main(String[] args) {
    new Sessions().runAndExit(args);
  }
}
