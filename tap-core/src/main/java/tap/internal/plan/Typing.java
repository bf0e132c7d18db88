package tap.internal.plan;

import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.internal.generics.TypeArguments;
import tap.spi.CallSite;
import tap.type.RecordType;
import tap.type.Row;
import tap.type.TypeException;

/**
 * Gives a record type to every pipe and to the middle of every phase (what its mappers write), and
 * reports where they disagree. A type that the user gave wins over one from a class's type
 * arguments, which wins over a file's header.
 */
final class Typing {
  /** Two places, each a pipe or a phase's middle, between which records pass unchanged. */
  private record Link(Object from, Object to, CallSite site) {}

  /** What a piece of code says about the records that it takes from a place or gives to it. */
  private record Claim(Object place, Type type, boolean gives, String who, CallSite site) {}

  private final Problems problems;
  private final Map<Object, RecordType<?>> types = new HashMap<>();
  private final Map<Object, List<Object>> neighbours = new HashMap<>();
  private final List<Link> links = new ArrayList<>();
  private final List<Claim> claims = new ArrayList<>();

  Typing(Graph graph, PipeLocator locator, Problems problems) {
    this.problems = problems;
    Map<Object, RecordType<?>> given = new LinkedHashMap<>();
    for (PipeSpec pipe : graph.pipes()) {
      RecordType<?> type = locator.givenType(pipe);
      if (type != null) {
        given.put(pipe, type);
      }
      if (pipe.historyOf != null && graph.pipes().contains(pipe.historyOf)) {
        link(pipe.historyOf, pipe, pipe.site);
      }
      PipeSpec twin = graph.periods().twin(pipe);
      if (twin != null && type == null) {
        link(twin, pipe, pipe.site);
      }
      if (graph.canonical(pipe) != pipe) {
        link(graph.canonical(pipe), pipe, pipe.site);
      }
    }
    List<PhaseSpec> phases = new ArrayList<>(graph.phases());
    phases.addAll(graph.preparations());
    for (PhaseSpec phase : phases) {
      if (phase.shuffled != null) {
        given.put(phase, phase.shuffled);
      }
      describe(phase, phase.writes.get(0));
      for (PhaseSpec.Shortcut shortcut : phase.shortcuts) {
        describe(shortcut.phase(), phase.writes.get(0));
      }
    }
    types.putAll(given);
    given.forEach(this::spread);
    Problems unusable = new Problems();
    // Code that takes a Row leaves its columns to the files.
    for (Claim claim : claims) {
      if (claim.gives() || claim.type() != Row.class) {
        assume(claim, unusable);
      }
    }
    for (PhaseSpec phase : phases) {
      if (phase.keyed != Row.class) {
        assume(new Claim(phase, phase.keyed, false, "the key's function", phase.site), unusable);
      }
    }
    for (PipeSpec pipe : graph.pipes()) {
      if (of(pipe) == null
          && graph.producer(pipe) == null
          && pipe.problems.isEmpty()
          && graph.location(pipe) instanceof Location.Files files) {
        discover(pipe, files, locator, unusable);
      }
    }
    for (Claim claim : claims) {
      if (claim.type() == Row.class && unusable.isEmpty()) {
        assume(claim, unusable);
      }
    }
    links.forEach(this::check);
    claims.forEach(this::check);
    reportUntyped(graph, phases, unusable);
  }

  /** The type of a pipe or of a phase's middle; null only when a problem has been reported. */
  @Nullable RecordType<?> of(Object place) {
    return types.get(place);
  }

  private void describe(PhaseSpec phase, PipeSpec output) {
    if (phase.maxRejects >= 0) {
      link(phase, output, phase.site);
      return;
    }
    for (PhaseSpec.Read read : phase.reads) {
      CodeSpec mapper = phase.mapperOf(read);
      if (mapper == null) {
        link(read.pipe(), phase, phase.site);
      } else {
        claim(mapper, "mapper", read.pipe(), phase);
      }
    }
    if (phase.combiner != null) {
      claim(phase.combiner, "combiner", phase, phase);
    }
    if (phase.aggregate != null) {
      claim(phase.aggregate, "aggregate", phase, output);
    } else if (phase.reducer != null) {
      claim(phase.reducer, "reducer", phase, output);
    } else {
      link(phase, output, phase.site);
    }
  }

  private void link(Object from, Object to, CallSite site) {
    links.add(new Link(from, to, site));
    neighbours.computeIfAbsent(from, unused -> new ArrayList<>()).add(to);
    neighbours.computeIfAbsent(to, unused -> new ArrayList<>()).add(from);
  }

  private void claim(CodeSpec code, String role, Object from, Object to) {
    Type input = code.input();
    if (input != null) {
      claims.add(new Claim(from, input, false, code.label(role), code.site()));
    }
    Type output = code.output();
    if (output != null) {
      claims.add(new Claim(to, output, true, code.label(role), code.site()));
    }
  }

  private void spread(Object place, RecordType<?> type) {
    types.put(place, type);
    for (Object neighbour : neighbours.getOrDefault(place, List.of())) {
      if (!types.containsKey(neighbour)) {
        spread(neighbour, type);
      }
    }
  }

  private void assume(Claim claim, Problems unusable) {
    if (of(claim.place()) == null && TypeArguments.isConcrete(claim.type())) {
      try {
        spread(claim.place(), RecordType.of(claim.type()));
      } catch (TypeException e) {
        unusable.add(claim.site(), claim.who() + ": " + e.getMessage());
      }
    }
  }

  private void discover(
      PipeSpec pipe, Location.Files files, PipeLocator locator, Problems unusable) {
    try {
      spread(pipe, locator.typeOf(files, isGeneric(pipe, new HashSet<>())));
    } catch (IOException e) {
      unusable.add(String.valueOf(e.getMessage()));
    } catch (IllegalArgumentException | TypeException e) {
      unusable.add(pipe.site, pipe + " has no class, so its files must tell: " + e.getMessage());
    }
  }

  /** Whether generic records are asked for here, or anywhere that records pass unchanged. */
  private boolean isGeneric(Object place, Set<Object> seen) {
    if (!seen.add(place)) {
      return false;
    }
    boolean generic = place instanceof PipeSpec pipe && pipe.generic;
    for (Claim claim : claims) {
      generic |=
          claim.place().equals(place) && claim.type().getTypeName().equals(PipeSpec.GENERIC_RECORD);
    }
    for (Object neighbour : neighbours.getOrDefault(place, List.of())) {
      generic |= isGeneric(neighbour, seen);
    }
    return generic;
  }

  private void check(Link link) {
    RecordType<?> from = of(link.from());
    RecordType<?> to = of(link.to());
    if (from != null && to != null && !from.nullable().equals(to.nullable())) {
      problems.add(
          link.site(),
          "mismatched types: %s, but %s. Use one type, or add a mapper that converts"
              .formatted(holds(link.from(), from), holds(link.to(), to)));
    }
  }

  private void check(Claim claim) {
    RecordType<?> actual = of(claim.place());
    if (actual != null && !fits(claim, actual)) {
      problems.add(
          claim.site(),
          "mismatched types: %s %s %s, but %s. Make the two agree"
              .formatted(
                  claim.who(),
                  claim.gives() ? "writes" : "reads",
                  TypeArguments.name(claim.type()),
                  holds(claim.place(), actual)));
    }
  }

  private static boolean fits(Claim claim, RecordType<?> actual) {
    Class<?> held = TypeArguments.raw(actual.javaClass());
    Class<?> claimed = TypeArguments.raw(claim.type());
    if (held == claimed
        && claim.type() instanceof ParameterizedType
        && TypeArguments.isConcrete(claim.type())) {
      try {
        return RecordType.of(claim.type()).nullable().equals(actual.nullable());
      } catch (TypeException e) {
        return true; // Its arguments cannot tell a type alone, so the one given stands.
      }
    }
    return claimed.isAssignableFrom(held)
        || held == Object.class
        || (claim.gives() && held.isInterface() && held.isAssignableFrom(claimed));
  }

  private static String holds(Object place, RecordType<?> type) {
    return place + (place instanceof PipeSpec ? " holds " : " passes on ") + type;
  }

  private void reportUntyped(Graph graph, List<PhaseSpec> phases, Problems unusable) {
    Problems untyped = new Problems();
    boolean explained = !unusable.isEmpty();
    for (PipeSpec pipe : graph.pipes()) {
      if (of(pipe) == null) {
        explained |= !pipe.problems.isEmpty();
        untyped.add(
            pipe.site, pipe + " has no record type. Make it with Pipe.of(a class or RecordType)");
      }
    }
    for (PhaseSpec phase : phases) {
      if (of(phase) == null && phase.groups()) {
        untyped.add(
            phase.site,
            phase + " does not say what its mapper writes. Add shuffles(a class or RecordType)");
      }
    }
    if (!untyped.isEmpty()) {
      problems.addAll(explained ? unusable : untyped);
    }
  }
}
