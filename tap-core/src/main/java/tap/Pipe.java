package tap;

import java.io.Serializable;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tap.format.Format;
import tap.format.Rejected;
import tap.format.Sink;
import tap.format.Source;
import tap.internal.build.EngineRegistry;
import tap.internal.driver.Driver;
import tap.internal.plan.DeclarationException;
import tap.internal.plan.PhaseSpec;
import tap.internal.plan.PipeIds;
import tap.internal.plan.PipeLocator;
import tap.internal.plan.PipeSpec;
import tap.internal.plan.Planner;
import tap.internal.report.RunLog;
import tap.spi.CallSite;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * Records of one type: files, values in memory, a connector, or an intermediate that Tap stores. A
 * pipe that a phase writes is an output; any other is an input.
 *
 * <p>A mapper or reducer may hold a pipe, to pass it to its {@link TapContext}.
 */
public final class Pipe<T> implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int MAX_SPAN = 100_000;
  private static final int MAX_GRACE_DAYS = 1_000;

  private final String id = PipeIds.next();
  private final transient @Nullable PipeSpec spec = new PipeSpec(this);

  static {
    // A pipe of an Avro class may come before any Tap. It needs Tap's own Avro, which logs.
    EngineRegistry.prepareProgram();
    RunLog.tolerateNoProvider();
  }

  private Pipe() {}

  /**
   * A pipe at a path. Its type is that of the code that reads or writes it, else its files' own.
   */
  public Pipe(String path) {
    at(path);
  }

  /**
   * An intermediate of a class. For {@code GenericRecord}, the schema comes from the files read.
   */
  public static <T> Pipe<T> of(Class<T> type) {
    Pipe<T> pipe = new Pipe<>();
    try {
      pipe.spec().generic = type.getName().equals(PipeSpec.GENERIC_RECORD);
      pipe.spec().type = pipe.spec().generic ? null : RecordType.of(type);
    } catch (TypeException e) {
      pipe.refuse(pipe.spec().site, "Pipe.of: " + e.getMessage());
    }
    return pipe;
  }

  /** An intermediate of any record type. */
  public static <T> Pipe<T> of(RecordType<T> type) {
    Pipe<T> pipe = new Pipe<>();
    pipe.spec().type = type;
    return pipe;
  }

  /** An input that holds a snapshot of the values. */
  public static <T> Pipe<T> from(Class<T> type, Iterable<? extends T> values) {
    Pipe<T> pipe = of(type);
    return pipe.spec().generic ? pipe.holdingGeneric(values) : pipe.holding(values);
  }

  /** An input that holds a snapshot of the values. */
  public static <T> Pipe<T> from(RecordType<T> type, Iterable<? extends T> values) {
    return of(type).holding(values);
  }

  private Pipe<T> holdingGeneric(Iterable<? extends T> values) {
    List<T> all = new ArrayList<>();
    values.forEach(all::add);
    if (all.isEmpty() || all.get(0) == null) {
      refuse(
          spec().site, "Pipe.from: no first record tells the schema. Give RecordType.of(schema)");
    } else {
      spec().type = RecordType.any().typeOf(all.get(0)).nonNull();
    }
    return holding(all);
  }

  @SuppressWarnings("unchecked")
  private Pipe<T> holding(Iterable<? extends T> values) {
    RecordType<T> type = (RecordType<T>) spec().type;
    List<@Nullable T> copies = new ArrayList<>();
    spec().values = Collections.unmodifiableList(copies);
    if (type == null) {
      return this;
    }
    try {
      for (T value : values) {
        if (value == null && !type.isNullable()) {
          throw new TypeException("it is null. Remove it, or use RecordType.of(...).nullable()");
        }
        copies.add(value == null ? null : type.copy(value));
      }
    } catch (TypeException | ClassCastException e) {
      refuse(spec().site, "Pipe.from: value " + (copies.size() + 1) + ": " + e.getMessage());
    }
    return this;
  }

  /**
   * Puts the pipe at a local path or a Hadoop URI. An input is a file, a folder or a glob. An
   * output is one file if its name ends in a format's extension, else a folder of parts. A date
   * pattern in braces, as in {@code logs/{yyyy-MM-dd}}, stands for the run's period.
   */
  public Pipe<T> at(String path) {
    if (path.isBlank()) {
      refuse(CallSite.here(), "a pipe's path is empty. Give a file or a folder");
    } else {
      spec().path = path;
    }
    return this;
  }

  /**
   * Makes an input with a date in its path cover neighbouring periods, all of which must exist:
   * {@code span(-6, 0)} is the week that ends with the run's day. At the path of an output of the
   * same pipeline it reads as {@link #history} does, once {@link #allowEmpty} excuses the periods
   * before the first.
   */
  public Pipe<T> span(int first, int last) {
    if (first > last || first < -MAX_SPAN || last > MAX_SPAN) {
      refuse(
          CallSite.here(),
          "span(%s, %s) must go from earlier to later, within 100,000 periods of the run's, as in span(-6, 0)"
              .formatted(first, last));
    } else {
      spec().firstPeriod = first;
      spec().lastPeriod = last;
    }
    return this;
  }

  /**
   * A new pipe of this output's rows in some of its periods, counted from the run's: {@code
   * history(-6, 0)} is the week that ends with the run's day. The output has a date in its path, or
   * is partitioned. The run first brings those periods up to date, and is held back if one fails.
   * Periods before the output's first give no rows.
   */
  public Pipe<T> history(int first, int last) {
    Pipe<T> history = new Pipe<>();
    history.spec().historyOf = spec();
    history.spec().type = spec().type;
    spec().hasHistory = true;
    if (first > last || first < -MAX_SPAN || last > 0) {
      history.refuse(
          history.spec().site,
          "history(%s, %s) must go from earlier to later, from at most 100,000 periods back and up to the run's own, as in history(-6, 0)"
              .formatted(first, last));
      return history.span(-1, -1);
    }
    return history.span(first, last);
  }

  /**
   * Says in which zone an input's path names the time, if not in the run's. The run then reads the
   * paths that overlap its period.
   */
  public Pipe<T> pathZone(ZoneId zone) {
    spec().pathZone = zone;
    return this;
  }

  /**
   * Also reads, and waits for, an input's paths this far past the end of the period, where records
   * that came late are. Keep the period's own records with {@link TimePeriod#contains}.
   */
  public Pipe<T> lateBy(Duration grace) {
    if (grace.isNegative() || grace.toDays() > MAX_GRACE_DAYS) {
      refuse(CallSite.here(), "lateBy(" + grace + ") must be from zero to 1,000 days");
    } else {
      spec().lateBy = grace;
    }
    return this;
  }

  /**
   * Holds an input back until its folder has a file of this name, such as {@code _SUCCESS}. Until
   * then the phases that read it wait and publish nothing, and a later run picks it up.
   */
  public Pipe<T> waitFor(String marker) {
    if (!marker.startsWith("_") && !marker.startsWith(".")) {
      refuse(
          CallSite.here(),
          "the marker \"" + marker + "\" would be read as data. Start its name with _ or a dot");
    }
    spec().marker = marker;
    return this;
  }

  /** Names the format of the files, in place of their extension. */
  public Pipe<T> format(Format format) {
    spec().format = format;
    return this;
  }

  /** Lets an input have no files, which is otherwise an error. */
  public Pipe<T> allowEmpty() {
    spec().allowEmpty = true;
    return this;
  }

  /**
   * Writes an output as one {@code field=value} folder for each value of a field. Several fields,
   * as in {@code partitionBy("day, country")} or in further calls, give folders within folders.
   */
  public Pipe<T> partitionBy(String fields) {
    String earlier = spec().partitionFields;
    spec().partitionFields = earlier == null ? fields : earlier + "," + fields;
    return this;
  }

  /** Partitions an output by several fields, the outermost folder first. */
  public Pipe<T> partitionBy(String first, String... more) {
    partitionBy(first);
    for (String field : more) {
      partitionBy(field);
    }
    return this;
  }

  /**
   * Writes an output folder as at most so many parts, by joining neighbours. In a partitioned
   * output the limit holds for each partition and period.
   */
  public Pipe<T> parts(int most) {
    if (most < 1) {
      refuse(CallSite.here(), "parts(" + most + ") leaves no file to write. Give 1 or more");
    } else {
      spec().maxParts = most;
    }
    return this;
  }

  /**
   * Keeps up to {@code max} records that cannot be read in another pipe, instead of failing. A
   * phase of its own checks the input first, and counts them as "rejected records".
   */
  public Pipe<T> rejects(Pipe<Rejected> rejects, long max) {
    PhaseSpec check = new PhaseSpec();
    check.name = "reject bad records";
    check.maxRejects = Math.max(0, max);
    check.reads.add(new PhaseSpec.Read(spec(), null));
    check.writes.add(rejects.spec());
    rejects.spec().producers.add(check);
    rejects.spec().type = RecordType.of(Rejected.class);
    spec().rejects = rejects.spec();
    return this;
  }

  /** Reads the records from a connector. */
  public Pipe<T> source(Source<T> source) {
    spec().source = source;
    return this;
  }

  /** Writes the records to a connector, once their phase has succeeded. */
  public Pipe<T> sink(Sink<T> sink) {
    spec().sink = sink;
    return this;
  }

  /**
   * The record type: as given, else that of the code that writes the pipe, else the one that its
   * files declare. To reach the files with settings that were given in code, use {@link
   * Tap#typeOf}.
   *
   * @throws TapException if none of these tells
   */
  @SuppressWarnings("unchecked")
  public RecordType<T> type() {
    RecordType<?> given = spec().type;
    try {
      return (RecordType<T>)
          (given != null
              ? given
              : Planner.typeOf(spec(), PipeLocator.asDeclared(Driver.processStorages())));
    } catch (DeclarationException e) {
      throw new TapException(String.valueOf(e.getMessage()));
    }
  }

  /** Whether the record type was given, as opposed to being taken from code or from files. */
  public boolean hasType() {
    return spec().type != null;
  }

  /** The path as declared, with any date pattern still in it; empty if there is none. */
  public Optional<String> path() {
    return Optional.ofNullable(spec().path);
  }

  /** Keeps a mistake for the run, which reports them all. */
  private void refuse(CallSite site, String problem) {
    spec().problems.add(site, problem);
  }

  PipeSpec spec() {
    if (spec == null) {
      throw new IllegalStateException("inside a task, a pipe can only be passed to the context");
    }
    return spec;
  }

  /** A pipe equals only itself, and the copies of it that tasks get. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Pipe<?> pipe && id.equals(pipe.id);
  }

  @Override
  public int hashCode() {
    return id.hashCode();
  }

  @Override
  public String toString() {
    return spec == null ? "a pipe" : spec.toString();
  }
}
