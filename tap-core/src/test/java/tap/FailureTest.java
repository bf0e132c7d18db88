package tap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import org.junit.jupiter.api.Test;

class FailureTest extends PipelineFixture {
  static class ParseInt extends BaseMapper<String, Integer> {
    @Override
    public void map(String line, TapContext<Integer> context) {
      context.write(Integer.parseInt(line));
    }
  }

  private TapException failure(Class<?> type, Phase phase) {
    Pipe<?> output = output(type, phase.named("work")).at(path("out"));
    TapException failure = catchThrowableOfType(TapException.class, tap().produces(output)::run);
    assertThat(dir.resolve("out")).doesNotExist();
    return failure;
  }

  private String reducing(ReduceFunction<Item, Item> reducer) {
    return failure(Item.class, new Phase().reads(items("a1 b0")).groupBy("key").reduce(reducer))
        .getMessage();
  }

  @Test
  void aMapperFailureNamesPhaseFileLineAndTheUsersFrame() {
    String input = file("in.txt", "1\n2\nthree\n4\n");
    TapException failure =
        failure(Integer.class, new Phase().reads(new Pipe<>(input)).map(ParseInt.class));
    assertThat(failure)
        .hasMessageContainingAll("work failed at " + input + ", line 3", "\"three\"")
        .hasMessageContaining("FailureTest$ParseInt.map(FailureTest.java:")
        .hasRootCauseInstanceOf(NumberFormatException.class);
  }

  @Test
  void aReducerFailureNamesTheKey() {
    assertThat(reducing((group, out) -> group.forEach(item -> out.count("n", 1 / item.value()))))
        .contains("in the group with key b", "/ by zero");
  }

  @Test
  void aSecondPassOverAGroupIsAnError() {
    assertThat(
            reducing(
                (group, out) -> {
                  group.forEach(out::write);
                  group.forEach(out::write);
                }))
        .contains("only once", "spool");
  }

  @Test
  void aFailedWriteFailsTheRunEvenIfTheUserCatchesIt() {
    assertThat(
            reducing(
                (group, out) -> {
                  try {
                    out.write(null);
                  } catch (RuntimeException e) {
                    out.count("swallowed", 1);
                  }
                }))
        .contains("wrote null");
  }

  @Test
  void undeclaredPipesAreErrors() {
    Pipe<Item> other = items("z9");
    assertThat(reducing((group, out) -> out.read(other).forEach(out::write)))
        .contains("dependsOn(pipe)");
    assertThat(reducing((group, out) -> out.write(other, new Item("z", 1))))
        .contains("further outputs");
  }

  @Test
  void aCombinerMustKeepItsKey() {
    Phase phase =
        new Phase()
            .reads(items("a1 a2"))
            .groupBy("key")
            .combine((Iterable<Item> group, TapContext<Item> out) -> out.write(new Item("b", 3)));
    assertThat(failure(Item.class, phase))
        .hasMessageContainingAll("group with key a", "wrote a record with key b");
  }
}
