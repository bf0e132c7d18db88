package tap;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Reading single pipes of a pipeline whose phases have no names. */
class PartialReadsTest extends PipelineFixture {
  private static Pipe<Item> plus(int amount) {
    MapFunction<Item, Item> add =
        (item, context) -> context.write(new Item(item.key(), item.value() + amount));
    return output(Item.class, new Phase().reads(items("a0")).map(add));
  }

  @Test
  void twoStreamsMayBeOpenAtOnce() {
    Tap tap = tap();
    try (Stream<Item> first = tap.read(plus(1));
        Stream<Item> second = tap.read(plus(2))) {
      assertThat(Stream.concat(first, second).toList()).isEqualTo(list("a1 a2"));
    }
  }

  @Test
  void readingAnIntermediateThatARunBuiltRunsNothing() {
    Pipe<Item> second = plus(2);
    Pipe<Item> both = output(Item.class, new Phase().reads(plus(1), second)).at(path("out"));
    tap().produces(both).run();
    assertThat(rows(tap().produces(both).dryRun(true), second)).isEqualTo(list("a2"));
  }
}
