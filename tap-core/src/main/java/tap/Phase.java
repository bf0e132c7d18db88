package tap;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.internal.plan.CodeSpec;
import tap.internal.plan.PhaseSpec;
import tap.internal.type.FunctionTypes;
import tap.spi.CallSite;
import tap.spi.FieldUse;
import tap.type.Key;
import tap.type.KeyFunction;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * One step of a pipeline: it maps its inputs, optionally groups, sorts and reduces them, and writes
 * its outputs. A phase is never registered: {@link #writes} makes it a pipe's producer, and a run
 * walks back from the pipes that it must produce.
 *
 * <p>Methods may be called in any order. Mistakes are kept until the run, which reports them all
 * before it reads any data.
 */
public final class Phase {
  /**
   * Completes the phases that a library declared only in {@link #outlines outline}. It is called
   * each time that a run is planned, with all that the run needs, so it can optimize across them.
   *
   * @param <N> the library's own description of a step
   */
  public interface Lowerer<N> {
    /**
     * Declares phases for the nodes, starting from {@link Phase#copy} and {@link Phase#helper}, and
     * changes nothing that was declared before.
     *
     * @return for each outline whose pipes are read by anything but another outline, the phase that
     *     takes its place. That phase has no {@code writes}: it gets those of the outline
     */
    Map<Phase, Phase> lower(List<N> nodes);
  }

  private final PhaseSpec spec;

  /** A phase that does nothing yet. */
  public Phase() {
    this(new PhaseSpec());
  }

  private Phase(PhaseSpec spec) {
    this.spec = spec;
  }

  /**
   * Names the phase in reports and in the work folder. The default is the name of its mapper or
   * reducer. Where phases share a name, later ones get a number. A name in parentheses marks a
   * minor step, which the name of a fused phase leaves out.
   */
  public Phase named(String name) {
    spec.name = name;
    return this;
  }

  /** Adds inputs, all read by the phase's mapper, in the order given. */
  public Phase reads(Pipe<?> pipe, Pipe<?>... more) {
    spec.reads.add(new PhaseSpec.Read(pipe.spec(), null));
    for (Pipe<?> another : more) {
      reads(another);
    }
    return this;
  }

  /** Adds an input with a mapper of its own. */
  public Phase reads(Pipe<?> pipe, Class<?> mapper) {
    return reads(pipe, operator(BaseMapper.class, mapper));
  }

  /** Adds an input with a mapper of its own, of which each task gets a copy. */
  public Phase reads(Pipe<?> pipe, BaseMapper<?, ?> mapper) {
    return reads(pipe, new CodeSpec(BaseMapper.class, mapper, spec.caller()));
  }

  /** Adds an input with a lambda as its mapper. */
  public <In, Out> Phase reads(Pipe<In> pipe, MapFunction<In, Out> mapper) {
    return reads(pipe, new CodeSpec(MapFunction.class, mapper, spec.caller()));
  }

  private Phase reads(Pipe<?> pipe, @Nullable CodeSpec mapper) {
    spec.reads.add(new PhaseSpec.Read(pipe.spec(), mapper));
    return this;
  }

  /** Sets the mapper: a {@link BaseMapper} subclass. Without one, records pass unchanged. */
  public Phase map(Class<?> mapper) {
    spec.mapper = once("map", spec.mapper, operator(BaseMapper.class, mapper));
    return this;
  }

  /** Sets the mapper, of which each task gets a copy. */
  public Phase map(BaseMapper<?, ?> mapper) {
    spec.mapper = once("map", spec.mapper, new CodeSpec(BaseMapper.class, mapper, spec.caller()));
    return this;
  }

  /**
   * Sets a lambda as the mapper. What it writes has the type of the output, or of {@link
   * #shuffles}.
   */
  public <In, Out> Phase map(MapFunction<In, Out> mapper) {
    spec.mapper = once("map", spec.mapper, new CodeSpec(MapFunction.class, mapper, spec.caller()));
    return this;
  }

  /**
   * Sets a combiner: a {@link BaseReducer} subclass that shrinks parts of a group before the
   * shuffle. Without a reducer it also finishes each group.
   */
  public Phase combine(Class<?> combiner) {
    spec.combiner = once("combine", spec.combiner, operator(BaseReducer.class, combiner));
    return this;
  }

  /** Sets a combiner, of which each task gets a copy. */
  public Phase combine(BaseReducer<?, ?> combiner) {
    spec.combiner =
        once("combine", spec.combiner, new CodeSpec(BaseReducer.class, combiner, spec.caller()));
    return this;
  }

  /** Sets a lambda as the combiner. */
  public <T> Phase combine(ReduceFunction<T, T> combiner) {
    spec.combiner =
        once("combine", spec.combiner, new CodeSpec(ReduceFunction.class, combiner, spec.caller()));
    return this;
  }

  /**
   * Sets the reducer: a {@link BaseReducer} subclass. Without one, groups are written as they are.
   */
  public Phase reduce(Class<?> reducer) {
    spec.reducer = once("reduce", spec.reducer, operator(BaseReducer.class, reducer));
    return this;
  }

  /** Sets the reducer, of which each task gets a copy. */
  public Phase reduce(BaseReducer<?, ?> reducer) {
    spec.reducer =
        once("reduce", spec.reducer, new CodeSpec(BaseReducer.class, reducer, spec.caller()));
    return this;
  }

  /** Sets a lambda as the reducer. */
  public <In, Out> Phase reduce(ReduceFunction<In, Out> reducer) {
    spec.reducer =
        once("reduce", spec.reducer, new CodeSpec(ReduceFunction.class, reducer, spec.caller()));
    return this;
  }

  /** Writes each group's aggregate, in place of a combiner and a reducer. */
  public Phase aggregate(Aggregate<?, ?, ?> aggregate) {
    spec.aggregate = once("aggregate", spec.aggregate, CodeSpec.of(aggregate, null, spec.caller()));
    return this;
  }

  /**
   * Writes one record for each group, made from its key and its aggregate. Of keys that are equal
   * but not the same (1.0 and 1.00), the first in input order is passed; with {@link #groupAll},
   * null.
   */
  public <K, R, Out> Phase aggregate(
      Aggregate<?, ?, R> aggregate, Aggregate.Finisher<K, R, Out> finisher) {
    spec.aggregate =
        once("aggregate", spec.aggregate, CodeSpec.of(aggregate, finisher, spec.caller()));
    return this;
  }

  /** Groups the mapped records by fields, as in {@code "id, address.city"}. */
  public Phase groupBy(String fields) {
    spec.groupBy = once("groupBy", spec.groupBy, fields("groupBy", fields));
    return this;
  }

  /** Groups the mapped records by the value of a function. */
  public <T, K> Phase groupBy(KeyFunction<T, K> key) {
    spec.keyed = FunctionTypes.parameter(key, 0);
    return groupBy(Key.of(key));
  }

  /** Groups the mapped records by a key. */
  public Phase groupBy(Key<?, ?> key) {
    spec.groupBy =
        once("groupBy", spec.groupBy, new PhaseSpec.KeySpec(key, "groupBy", spec.caller()));
    return this;
  }

  /** Puts all records in one group, which is reduced even when there are none. */
  public Phase groupAll() {
    spec.groupAll = true;
    return this;
  }

  /**
   * Orders each group by fields, as in {@code "count desc, name"}; ties keep input order. In a
   * phase with no groups it sorts the whole output, across its parts.
   */
  public Phase sortBy(String fields) {
    spec.sortBy = once("sortBy", spec.sortBy, fields("sortBy", fields));
    return this;
  }

  /** Orders by the value of a function. */
  public <T, K> Phase sortBy(KeyFunction<T, K> order) {
    spec.keyed = FunctionTypes.parameter(order, 0);
    return sortBy(Key.of(order));
  }

  /** Orders by a key. */
  public Phase sortBy(Key<?, ?> order) {
    spec.sortBy =
        once("sortBy", spec.sortBy, new PhaseSpec.KeySpec(order, "sortBy", spec.caller()));
    return this;
  }

  /** Chooses how groups are dealt to parts. */
  public Phase partition(Partitioning partitioning) {
    spec.partitioning = partitioning;
    return this;
  }

  /** Gives the type that the mappers write, where their classes do not say it. */
  public Phase shuffles(RecordType<?> type) {
    spec.shuffled = type;
    return this;
  }

  /** Gives the class that the mappers write, where they are lambdas or generic. */
  public Phase shuffles(Class<?> type) {
    try {
      spec.shuffled = RecordType.of(type);
    } catch (TypeException e) {
      spec.problems.add(spec.caller(), "shuffles: " + e.getMessage());
    }
    return this;
  }

  /**
   * Adds outputs. The first gets what {@code context.write(out)} writes; the others are written
   * with {@code context.write(pipe, record)}.
   */
  public Phase writes(Pipe<?> pipe, Pipe<?>... further) {
    spec.writes.add(pipe.spec());
    pipe.spec().producers.add(spec);
    for (Pipe<?> another : further) {
      writes(another);
    }
    return this;
  }

  /** Sets a parameter for {@link TapContext#get}, as text. Changing it reruns the phase. */
  public Phase set(String key, Object value) {
    spec.parameters.put(key, text("set(\"" + key + "\", ...)", value));
    return this;
  }

  /** Adds a side input, for {@link TapContext#read} and {@link TapContext#lookup}. */
  public Phase dependsOn(Pipe<?> pipe) {
    spec.sides.add(pipe.spec());
    return this;
  }

  /** Declares a file or folder that the code opens itself, so that changing it reruns the phase. */
  public Phase dependsOn(String path) {
    spec.files.add(path);
    return this;
  }

  /**
   * Vouches for what Tap cannot see. Code that reads the clock, the environment or the network
   * reruns every time; with a version, it reruns when that, its code or its input changes.
   */
  public Phase version(Object version) {
    spec.version = text("version", version);
    return this;
  }

  /**
   * Lets this phase run inside a neighbouring fusable phase, with no intermediate between them.
   * Fused phases are reported, and rerun, as one.
   */
  public Phase fusable() {
    spec.fusable = true;
    return this;
  }

  /**
   * Offers a cheaper plan for when one input turns out to take at most {@code maxBytes} as stored.
   * The shortcut is a map-only phase that gives the same rows, and has no {@code writes} of its
   * own. It may read, or depend on, any input of this phase, and intermediates that other phases
   * make from those for it alone. Such phases run only if the shortcut is taken. Of several
   * shortcuts, one that needs none is preferred, and then the one whose input is smallest.
   */
  public Phase whenSmall(Pipe<?> input, long maxBytes, Phase shortcut) {
    spec.shortcuts.add(new PhaseSpec.Shortcut(input.spec(), maxBytes, shortcut.spec));
    return this;
  }

  /** For a library that builds phases late: the user's line to show in plans and errors. */
  public Phase declaredAt(String file, int line) {
    spec.site = new CallSite(file, line);
    return this;
  }

  /**
   * For a library that optimizes: makes this phase an outline of a step, which the lowerer replaces
   * when a run is planned. The inputs given so far only say what the step needs.
   */
  @SuppressWarnings("unchecked") // The lowerer gets back only its own nodes.
  public <N> Phase outlines(N node, Lowerer<N> lowerer) {
    SpecLowerer lowering = new SpecLowerer((Lowerer<Object>) lowerer);
    spec.outline = new PhaseSpec.Outline(node, lowering, spec.reads.size());
    return this;
  }

  /**
   * For a library whose code hides what it reads: says which fields of its inputs this phase and
   * its shortcuts look at. Tap trusts that in place of its own analysis, and may leave the others
   * blank.
   */
  public Phase uses(FieldUse.Declaration fields) {
    spec.uses = fields;
    return this;
  }

  /** For a {@link Lowerer}: a new phase with this one's name, line and settings, and no outputs. */
  public Phase copy() {
    return new Phase(spec.copy());
  }

  /** For a {@link Lowerer}: a new, empty phase with this one's line, to do a part of its work. */
  public Phase helper(String name) {
    return new Phase(new PhaseSpec(spec)).named(name);
  }

  private record SpecLowerer(Lowerer<Object> lowerer) implements PhaseSpec.Library {
    @Override
    public Map<PhaseSpec, PhaseSpec> lower(List<Object> nodes) {
      Map<PhaseSpec, PhaseSpec> specs = new HashMap<>();
      for (Map.Entry<Phase, Phase> entry : lowerer.lower(nodes).entrySet()) {
        specs.put(entry.getKey().spec, entry.getValue().spec);
      }
      return specs;
    }

    // Written out, since the generated ones would slow every start.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof SpecLowerer lowering && lowerer.equals(lowering.lowerer);
    }

    @Override
    public int hashCode() {
      return lowerer.hashCode();
    }
  }

  /** A second call would read like a further step, but could only replace the first. */
  private <T> @Nullable T once(String method, @Nullable T earlier, @Nullable T given) {
    if (earlier != null) {
      String fix =
          method.endsWith("By")
              ? "List all fields in one call, as in " + method + "(\"a, b\")"
              : "Give each step a phase of its own";
      spec.problems.add(spec.caller(), method + " is called twice on one phase. " + fix);
    }
    return given;
  }

  private String text(String call, @Nullable Object value) {
    if (value == null || value.getClass().isArray()) {
      spec.problems.add(
          spec.caller(),
          call
              + " was given "
              + (value == null ? "null" : "an array")
              + ". Give a string, a number or another value that has a text");
    }
    return String.valueOf(value);
  }

  // Takes any class, since a generic mapper's class literal cannot satisfy a bounded wildcard.
  private @Nullable CodeSpec operator(Class<?> base, Class<?> type) {
    if (!base.isAssignableFrom(type)) {
      spec.problems.add(
          spec.caller(), type.getSimpleName() + " must extend " + base.getSimpleName());
      return null;
    }
    return new CodeSpec(base, type, spec.caller());
  }

  private PhaseSpec.KeySpec fields(String method, String fields) {
    return new PhaseSpec.KeySpec(
        Key.fields(fields), method + "(\"" + fields + "\")", spec.caller());
  }
}
