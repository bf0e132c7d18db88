package tap.internal.build.manifest;

import java.util.List;
import tap.TimePeriod;

/**
 * What Tap remembers about one output.
 *
 * @param build the execution that wrote it
 * @param output which of that phase's outputs it is
 * @param period the label and zone of the period that owns these files in a shared partitioned
 *     output; else "". Tap 0.1 stored no zone
 * @param layout a digest of its record type and format
 * @param files its files, sorted by name
 * @param upstream the builds of the intermediates that it was made from, so that it can be found up
 *     to date when they are gone
 */
public record Manifest(
    Build build,
    int output,
    String period,
    String layout,
    List<FileState> files,
    List<Build> upstream) {

  /** Returns the id of the rows. */
  public String content() {
    return build.contents().get(output);
  }

  /** Returns whether these files are a period's share of their output. */
  public boolean isOf(TimePeriod other) {
    return (period + " ").startsWith(other + " ");
  }

  /** Returns this manifest with newer descriptions of the same things. */
  public Manifest with(Build buildNow, List<FileState> filesNow, List<Build> upstreamNow) {
    return new Manifest(buildNow, output, period, layout, filesNow, upstreamNow);
  }
}
