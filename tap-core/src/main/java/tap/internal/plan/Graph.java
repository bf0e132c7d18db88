package tap.internal.plan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The phases and pipes that a run's targets need, in dependency order. */
final class Graph {
  private final PipeLocator locator;
  private final Problems problems;
  private final Outlines outlines;
  private final PeriodLinks periods;
  private final TableOrder tables = new TableOrder(this);
  private final Set<PipeSpec> misplaced = new HashSet<>();
  private final Map<PipeSpec, Location> locations = new LinkedHashMap<>();
  private final Map<PipeSpec, PhaseSpec> producers = new HashMap<>();
  private final Map<PathName, PipeSpec> outputs = new LinkedHashMap<>();
  private final Map<PipeSpec, PipeSpec> aliases = new HashMap<>();
  private final Set<PhaseSpec> reached = new LinkedHashSet<>();
  private final Set<PhaseSpec> ordered = new LinkedHashSet<>();
  private final Map<PhaseSpec, PhaseSpec> owners = new LinkedHashMap<>();

  Graph(List<PipeSpec> targets, PipeLocator locator, Problems problems) {
    this.locator = locator;
    this.problems = problems;
    outlines = new Outlines(targets);
    this.periods = new PeriodLinks(locator);
    Deque<PipeSpec> pending = new ArrayDeque<>(targets);
    while (!pending.isEmpty()) {
      reach(pending.poll(), pending);
    }
    linkPaths();
    tables.link(reached);
    for (PhaseSpec phase : reached) {
      order(phase);
      for (PhaseSpec.Shortcut shortcut : phase.shortcuts) {
        shortcut.preparations(phase).forEach(preparation -> adopt(preparation, phase));
      }
    }
  }

  /** The phases that run only for a shortcut, which are not among {@link #phases}. */
  Set<PhaseSpec> preparations() {
    return owners.keySet();
  }

  /** The phase itself or, for a preparation, the phase that has its shortcut. */
  PhaseSpec owner(PhaseSpec phase) {
    return owners.getOrDefault(phase, phase);
  }

  Set<PhaseSpec> phases() {
    return ordered;
  }

  PeriodLinks periods() {
    return periods;
  }

  /** Whether the pipe's location was reported as a mistake. */
  boolean isMisplaced(PipeSpec pipe) {
    return misplaced.contains(pipe);
  }

  /** The pipe whose periods this one reads, if it is a history and has not been replaced. */
  @Nullable PipeSpec historyOf(PipeSpec pipe) {
    return locator.replacements().find(pipe).historyOf;
  }

  Set<PipeSpec> pipes() {
    return locations.keySet();
  }

  /** Whether any phase writes files or a sink. */
  boolean publishes() {
    return producers.keySet().stream()
        .anyMatch(pipe -> !(location(pipe) instanceof Location.Intermediate));
  }

  Location location(PipeSpec pipe) {
    return Objects.requireNonNull(locations.get(pipe));
  }

  @Nullable PhaseSpec producer(PipeSpec pipe) {
    return producers.get(canonical(pipe));
  }

  /** The pipe itself or, for an input at the path of an output, that output. */
  PipeSpec canonical(PipeSpec pipe) {
    return aliases.getOrDefault(pipe, pipe);
  }

  /** The pipe that must hold this one's bad records before it is read, if any. */
  @Nullable PipeSpec rejects(PipeSpec pipe) {
    return location(pipe) instanceof Location.Values ? null : pipe.rejects;
  }

  /** The outputs that must be published before an input is listed or opened. */
  List<PipeSpec> after(PipeSpec input) {
    return locations.get(input) instanceof Location.External
        ? tables.after(input)
        : periods.after(input);
  }

  /** Pipes that a phase waits for without reading them. */
  List<PipeSpec> after(PhaseSpec phase) {
    Set<PipeSpec> after = new LinkedHashSet<>();
    for (PipeSpec pipe : phase.needs()) {
      PipeSpec rejects = rejects(pipe);
      if (rejects != null && phase.maxRejects < 0) {
        after.add(rejects);
      }
      after.addAll(after(pipe));
    }
    after.addAll(tables.after(phase));
    for (String file : phase.files) {
      PathName name = PathName.of(file);
      for (Map.Entry<PathName, PipeSpec> output : outputs.entrySet()) {
        if (name.lists(output.getKey())) {
          after.add(output.getValue());
        }
      }
    }
    return List.copyOf(after);
  }

  private void adopt(PhaseSpec preparation, PhaseSpec owner) {
    PipeSpec pipe = preparation.writes.get(0);
    if (locations.putIfAbsent(pipe, pipe.location()) == null) {
      problems.addAll(pipe.problems);
      problems.addAll(preparation.problems);
      producers.put(pipe, preparation);
      owners.put(preparation, owner);
    }
  }

  private void reach(PipeSpec pipe, Deque<PipeSpec> pending) {
    if (locations.containsKey(pipe)) {
      return;
    }
    problems.addAll(pipe.problems);
    Location location = pipe.location();
    try {
      location = locator.locate(pipe);
    } catch (IllegalArgumentException e) {
      problems.add(pipe.site, pipe + ": " + e.getMessage());
      misplaced.add(pipe);
    }
    locations.put(pipe, location);
    PipeSpec past = historyOf(pipe);
    if (past != null && !past.producers.isEmpty()) {
      pending.add(past);
    }
    PipeSpec rejects = rejects(pipe);
    if (rejects != null) {
      pending.add(rejects);
    }
    boolean replaced = location instanceof Location.Values && pipe.values == null;
    if (pipe.producers.isEmpty() || replaced) {
      return;
    }
    PhaseSpec producer = outlines.completed(pipe.producers.get(0));
    producers.put(pipe, producer);
    for (PhaseSpec other : pipe.producers.subList(1, pipe.producers.size())) {
      twoProducers(pipe, producer, other);
    }
    if (reached.add(producer)) {
      problems.addAll(producer.problems);
      pending.addAll(producer.needs());
      pending.addAll(producer.writes);
    }
  }

  private void twoProducers(PipeSpec pipe, PhaseSpec first, PhaseSpec second) {
    problems.add(
        second.site,
        ("%s has two producers: %s (%s) and %s. Give each a pipe of its own; a later phase can"
                + " read both")
            .formatted(pipe, first, first.site, second));
  }

  private void linkPaths() {
    for (PipeSpec pipe : locations.keySet()) {
      PhaseSpec producer = producers.get(pipe);
      if (producer != null && location(pipe) instanceof Location.Files files) {
        PathName name = PathName.of(files.path());
        for (Map.Entry<PathName, PipeSpec> other : outputs.entrySet()) {
          if (other.getKey().equals(name)) {
            twoProducers(pipe, Objects.requireNonNull(producers.get(other.getValue())), producer);
          } else if (other.getKey().holds(name) || name.holds(other.getKey())) {
            problems.add(
                pipe.site,
                "of the outputs %s and %s, one is inside the other. Put them side by side"
                    .formatted(files.path(), other.getValue().path));
          }
        }
        outputs.putIfAbsent(name, pipe);
      }
    }
    for (PipeSpec pipe : List.copyOf(locations.keySet())) {
      if (!producers.containsKey(pipe)
          && !misplaced.contains(pipe)
          && location(pipe) instanceof Location.Files files) {
        PipeSpec past = historyOf(pipe);
        if (past == null) {
          linkInput(pipe, files);
        } else if (producers.containsKey(past)) {
          linkHistory(pipe, past);
        }
      }
    }
  }

  private void linkHistory(PipeSpec history, PipeSpec output) {
    DatedOutput dated = locator.datedOutput(output);
    if (!(location(output) instanceof Location.Files)) {
      // The test kit has put the output elsewhere, and only the run's own period is there.
      if (history.lastPeriod == 0) {
        aliases.put(history, output);
      }
    } else if (dated != null) {
      periods.linkSpan(history, output, dated);
    }
  }

  private void linkInput(PipeSpec input, Location.Files files) {
    Map<PathName, PipeSpec> others = new LinkedHashMap<>();
    for (Map.Entry<PathName, PipeSpec> output : outputs.entrySet()) {
      Location.Files linked = periods.link(input, files, output.getValue(), output.getKey());
      if (linked == null) {
        others.put(output.getKey(), output.getValue());
      } else if (linked.format() == null
          && linked.marker() == null
          && periods.twin(input) != null
          && location(output.getValue()) instanceof Location.Files written) {
        // It is read in the format that it was written in.
        locations.put(
            input, written.reading(linked.paths(), linked.periods(), linked.allowEmpty()));
      } else {
        locations.put(input, linked);
      }
    }
    for (String path : files.paths()) {
      linkPath(input, path, files.paths().size() == 1, others);
    }
  }

  private void linkPath(
      PipeSpec input, String path, boolean onlyPath, Map<PathName, PipeSpec> others) {
    PathName name = PathName.of(path);
    for (Map.Entry<PathName, PipeSpec> output : others.entrySet()) {
      PipeSpec written = output.getValue();
      if (onlyPath && name.equals(output.getKey())) {
        aliases.put(input, written);
      } else if (output.getKey().holds(name)) {
        problems.add(
            input.site,
            "input %s is inside output %s. Read the output's own pipe, or write it elsewhere"
                .formatted(path, written.path));
      } else if (name.lists(output.getKey())) {
        problems.add(
            written.site,
            ("output %s is inside input %s, so the next run would read it. Write it outside the"
                    + " input")
                .formatted(written.path, path));
      }
    }
  }

  /** A depth-first walk with its own stack, as a loop may make a chain of any length. */
  private void order(PhaseSpec root) {
    Deque<PhaseSpec> trail = new ArrayDeque<>();
    Map<PhaseSpec, Iterator<PipeSpec>> open = new HashMap<>();
    for (PhaseSpec next = root; next != null || !trail.isEmpty(); ) {
      if (next != null && open.containsKey(next)) {
        reportCycle(next, trail);
      } else if (next != null && !ordered.contains(next)) {
        List<PipeSpec> needs = next.needs();
        needs.addAll(after(next));
        open.put(next, needs.iterator());
        trail.push(next);
      }
      next = null;
      Iterator<PipeSpec> needs = open.get(trail.peek());
      if (needs != null && needs.hasNext()) {
        next = producer(needs.next());
      } else if (needs != null) {
        open.remove(trail.peek());
        ordered.add(trail.pop());
      }
    }
  }

  private void reportCycle(PhaseSpec phase, Deque<PhaseSpec> trail) {
    List<String> names = new ArrayList<>(List.of(phase.baseName()));
    for (PhaseSpec reader : trail) {
      names.add(reader.baseName());
      if (reader == phase) {
        break;
      }
    }
    problems.add(
        phase.site,
        "%s reads its own output, in the cycle %s. Write each round to a new pipe%s"
            .formatted(
                phase,
                String.join(" -> ", names),
                locator.period() == null
                    ? ""
                    : ", or read only earlier periods with history(-1, -1)"));
  }
}
