package tap.internal.plan;

import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.Pipe;
import tap.format.Format;
import tap.format.Sink;
import tap.format.Source;
import tap.spi.CallSite;
import tap.type.RecordType;

/** What has been said about one pipe. */
public final class PipeSpec {
  /** By name, so that Avro is not loaded to find out. */
  public static final String GENERIC_RECORD = "org.apache.avro.generic.GenericRecord";

  /** The pipe that this describes. */
  public final Pipe<?> owner;

  public final CallSite site = CallSite.here();
  public final Problems problems = new Problems();
  public final List<PhaseSpec> producers = new ArrayList<>();
  public @Nullable RecordType<?> type;
  public @Nullable String path;
  public @Nullable Format format;
  public boolean allowEmpty;

  /** Whether it holds Avro's generic records, of the schema that its files declare. */
  public boolean generic;

  public @Nullable String partitionFields;
  public int maxParts;
  public @Nullable String marker;

  /** The periods that an input covers, counted from the run's. */
  public int firstPeriod;

  public int lastPeriod;

  /** The zone in which an input's path names the time, if not the run's. */
  public @Nullable ZoneId pathZone;

  /** How far past the end of its last period an input is read. */
  public Duration lateBy = Duration.ZERO;

  /** The output whose periods this pipe reads. */
  public @Nullable PipeSpec historyOf;

  /** Whether another pipe reads this one's periods. */
  public boolean hasHistory;

  public @Nullable List<?> values;
  public @Nullable Source<?> source;
  public @Nullable Sink<?> sink;
  public @Nullable PipeSpec rejects;

  public PipeSpec(Pipe<?> owner) {
    this.owner = owner;
  }

  /** The location as declared. */
  public Location location() {
    if (values != null) {
      return new Location.Values(values);
    }
    if (source != null || sink != null) {
      return new Location.External(source, sink);
    }
    return path == null
        ? new Location.Intermediate()
        : new Location.Files(
            List.of(path), format, allowEmpty, partitionFields, maxParts, marker, List.of());
  }

  @Override
  public String toString() {
    if (historyOf != null) {
      return "the history of " + historyOf;
    }
    return path == null ? "the pipe made at " + site : "pipe " + path;
  }
}
