package tap.examples;

import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tap.BaseMapper;
import tap.BaseReducer;
import tap.Phase;
import tap.Pipe;
import tap.RecordUtils;
import tap.Tap;
import tap.TapApp;
import tap.TapContext;

/** Plain mutable objects in and out, a key of two fields, and Avro output. */
@Command(name = "analysis", description = "Counts how often each id made each comment.")
public final class Analysis extends TapApp {
  @Parameters(index = "0", paramLabel = "IN", description = "Records with id and comments.")
  String input = "";

  @Parameters(index = "1", paramLabel = "OUT", description = "Gets Avro: id, str, count.")
  String output = "";

  /** The comments that someone made in one go. */
  public static final class LogRecord {
    public @Nullable String id;
    public @Nullable List<String> comments;
  }

  /** How often someone made a comment. */
  public static final class ReportRecord {
    public @Nullable String id;
    public @Nullable String str;
    public long count;
  }

  /** Writes a record for each comment. */
  public static final class EachComment extends BaseMapper<LogRecord, ReportRecord> {
    @Override
    public void map(LogRecord log, ReportRecord out, TapContext<ReportRecord> context) {
      if (log.comments == null) {
        return;
      }
      out.id = log.id;
      out.count = 1;
      for (String comment : log.comments) {
        out.str = comment;
        context.write(out);
      }
    }
  }

  /** Keeps a group's first record, and adds the counts of the rest to it. */
  public static final class AddCounts extends BaseReducer<ReportRecord, ReportRecord> {
    @Override
    public void reduce(
        Iterable<ReportRecord> same, ReportRecord out, TapContext<ReportRecord> context) {
      for (ReportRecord record : same) {
        if (out.count == 0) {
          RecordUtils.copy(record, out);
        } else {
          out.count += record.count;
        }
      }
      context.write(out);
    }
  }

  @Override
  protected void define(Tap tap) {
    Pipe<ReportRecord> report = Pipe.of(ReportRecord.class).at(output);
    tap.named("analysis").produces(report);
    new Phase()
        .named("analyze")
        .reads(new Pipe<LogRecord>(input))
        .map(EachComment.class)
        .groupBy("id, str")
        .combine(AddCounts.class)
        .reduce(AddCounts.class)
        .writes(report);
  }

  /** Runs the example. */
  public static void main(String[] args) {
    new Analysis().runAndExit(args);
  }
}
