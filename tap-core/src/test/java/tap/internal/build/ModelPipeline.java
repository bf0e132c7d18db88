package tap.internal.build;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import tap.BaseMapper;
import tap.BaseReducer;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapContext;
import tap.format.text.TextFormat;

/** A random pipeline over lines of numbers, with plain Java for the rows that it should give. */
final class ModelPipeline {
  static final List<String> INPUTS = List.of("in0", "in1");

  enum Kept {
    INTERMEDIATE,
    FOLDER,
    FILE
  }

  record Output(String name, Kept kept) {
    String path() {
      return "out/" + name + (kept == Kept.FILE ? ".txt" : "");
    }
  }

  /** Writes {@code (x + add + side's size) % modulus}, and to a further output the odd inputs. */
  static final class Step {
    String name;
    List<String> reads = new ArrayList<>();
    String side;
    boolean distinct;
    int add;
    int modulus;
    List<Output> outputs = new ArrayList<>();

    List<String> needs() {
      List<String> needs = new ArrayList<>(reads);
      if (side != null) {
        needs.add(side);
      }
      return needs;
    }
  }

  final List<Step> steps = new ArrayList<>();

  ModelPipeline(Random random, int size) {
    List<String> pipes = new ArrayList<>(INPUTS);
    for (int i = 0; i < size; i++) {
      Step step = new Step();
      step.name = "p" + i;
      List<String> unused = new ArrayList<>(pipes);
      step.reads.add(
          unused.remove(random.nextBoolean() ? pipes.size() - 1 : random.nextInt(pipes.size())));
      switch (random.nextInt(4)) {
        case 0 -> step.reads.add(unused.get(random.nextInt(unused.size())));
        case 1 -> step.side = unused.get(random.nextInt(unused.size()));
        default -> {}
      }
      step.distinct = random.nextInt(3) == 0;
      step.add = random.nextInt(3);
      step.modulus = 2 + random.nextInt(5);
      int count = !step.distinct && random.nextInt(3) == 0 ? 2 : 1;
      for (int n = 0; n < count; n++) {
        Kept kept = random.nextBoolean() ? Kept.INTERMEDIATE : Kept.values()[1 + random.nextInt(2)];
        step.outputs.add(new Output(step.name + "o" + n, kept));
        pipes.add(step.name + "o" + n);
      }
      steps.add(step);
    }
    for (Step step : steps) {
      step.outputs.replaceAll(
          output ->
              output.kept == Kept.INTERMEDIATE && readers(output).isEmpty()
                  ? new Output(output.name, Kept.FOLDER)
                  : output);
    }
  }

  List<Step> readers(Output output) {
    return steps.stream().filter(step -> step.needs().contains(output.name)).toList();
  }

  List<Output> named() {
    return steps.stream()
        .flatMap(step -> step.outputs.stream())
        .filter(output -> output.kept != Kept.INTERMEDIATE)
        .toList();
  }

  /** The oracle: the rows of every pipe, from those of the inputs. */
  Map<String, List<String>> rows(Map<String, List<String>> inputs) {
    Map<String, List<String>> rows = new HashMap<>(inputs);
    for (Step step : steps) {
      List<String> read = step.reads.stream().flatMap(pipe -> rows.get(pipe).stream()).toList();
      int shift = step.add + (step.side == null ? 0 : rows.get(step.side).size());
      List<String> main =
          read.stream()
              .map(x -> String.valueOf((Integer.parseInt(x) + shift) % step.modulus))
              .toList();
      rows.put(
          step.outputs.get(0).name,
          step.distinct ? main.stream().distinct().sorted().toList() : main);
      if (step.outputs.size() > 1) {
        rows.put(
            step.outputs.get(1).name,
            read.stream().filter(x -> Integer.parseInt(x) % 2 == 1).toList());
      }
    }
    return rows;
  }

  Tap declare(String root) {
    Tap tap = new Tap(ModelPipeline.class).named("model");
    Map<String, Pipe<String>> pipes = new HashMap<>();
    for (String input : INPUTS) {
      pipes.put(input, Pipe.of(String.class).at(root + "/" + input).allowEmpty());
    }
    for (Step step : steps) {
      for (Output output : step.outputs) {
        Pipe<String> pipe = Pipe.of(String.class);
        if (output.kept != Kept.INTERMEDIATE) {
          tap.produces(pipe.at(root + "/" + output.path()).format(new TextFormat()));
        }
        pipes.put(output.name, pipe);
      }
      Pipe<String> main = pipes.get(step.outputs.get(0).name);
      Pipe<String> odd = step.outputs.size() > 1 ? pipes.get(step.outputs.get(1).name) : null;
      Phase phase = new Phase().named(step.name).set("modulus", step.modulus);
      step.reads.forEach(pipe -> phase.reads(pipes.get(pipe)));
      phase.map(new Shift(step.add, pipes.get(step.side), odd));
      if (step.side != null) {
        phase.dependsOn(pipes.get(step.side));
      }
      if (step.distinct) {
        phase.groupAll().reduce(Distinct.class);
      }
      if (odd == null) {
        phase.writes(main);
      } else {
        phase.writes(main, odd);
      }
    }
    return tap;
  }

  static final class Shift extends BaseMapper<String, String> {
    private static final long serialVersionUID = 1;
    private final int add;
    private final Pipe<String> side;
    private final Pipe<String> odd;

    Shift(int add, Pipe<String> side, Pipe<String> odd) {
      this.add = add;
      this.side = side;
      this.odd = odd;
    }

    @Override
    public void map(String in, TapContext<String> context) {
      int x = Integer.parseInt(in);
      List<String> beside = new ArrayList<>();
      if (side != null) {
        context.read(side).forEach(beside::add);
      }
      context.count("read", 1);
      context.write(
          String.valueOf((x + add + beside.size()) % Integer.parseInt(context.get("modulus"))));
      if (odd != null && x % 2 == 1) {
        context.write(odd, in);
      }
    }
  }

  public static final class Distinct extends BaseReducer<String, String> {
    private static final long serialVersionUID = 1;

    @Override
    public void reduce(Iterable<String> in, TapContext<String> context) {
      TreeSet<String> seen = new TreeSet<>();
      in.forEach(seen::add);
      seen.forEach(context::write);
    }
  }
}
