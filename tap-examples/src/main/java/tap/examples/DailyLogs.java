package tap.examples;

import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tap.BaseMapper;
import tap.BaseReducer;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.TapContext;
import tap.format.Rejected;

/**
 * Counts each day's views of each page. A day's folder is read once it holds {@code _DONE}, and a
 * few bad rows are set aside. This crontab line catches up every hour, and is silent unless a day
 * fails or is a day late:
 *
 * <pre>
 * 10 * * * * cd /srv/tap &amp;&amp; bin/example daily logs views --last 7 --quiet
 * </pre>
 */
@Command(name = "daily", description = "Counts each day's views of each page.")
public final class DailyLogs extends TapApp {
  /** A line of the log. */
  public record Hit(Instant time, String user, String page) {}

  /** A page's views in one day. */
  public record Views(String page, long views) {}

  @Parameters(
      index = "0",
      paramLabel = "LOGS",
      description =
          "Has a folder such as 2026-12-30 for each day, with tables of time, user and page.")
  String logs = "";

  @Parameters(index = "1", paramLabel = "OUT", description = "Gets a folder for each day.")
  String out = "";

  @Override
  protected void define(Tap tap) {
    Pipe<Rejected> bad = Pipe.of(Rejected.class).at(out + "/{yyyy-MM-dd}/rejected.tsv");
    Pipe<Hit> hits =
        Pipe.of(Hit.class).at(logs + "/{yyyy-MM-dd}").waitFor("_DONE").rejects(bad, 100);
    Pipe<Views> views = Pipe.of(Views.class).at(out + "/{yyyy-MM-dd}/views.tsv");
    new Phase()
        .named("count views")
        .reads(hits)
        .map(OfTheDay.class)
        .groupBy("page")
        .combine(Sum.class)
        .writes(views);
    tap.produces(views);
  }

  /** Passes over hits that a late writer put in the wrong day's folder. */
  static final class OfTheDay extends BaseMapper<Hit, Views> {
    @Override
    public void map(Hit hit, TapContext<Views> context) {
      if (hit.time() != null && context.period().contains(hit.time())) {
        context.write(new Views(hit.page(), 1));
      } else {
        context.count("hits of another day", 1);
      }
    }
  }

  static final class Sum extends BaseReducer<Views, Views> {
    @Override
    public void reduce(Iterable<Views> group, TapContext<Views> context) {
      Views total = null;
      for (Views part : group) {
        total = total == null ? part : new Views(part.page(), total.views() + part.views());
      }
      if (total != null) {
        context.write(total);
      }
    }
  }

  /** Runs the example. */
  public static void main(String[] args) {
    new DailyLogs().runAndExit(args);
  }
}
