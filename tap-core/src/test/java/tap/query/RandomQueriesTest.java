package tap.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import tap.Tap;

class RandomQueriesTest extends QueryFixture {
  private static final int SEEDS = Integer.getInteger("tap.query.seeds", 200);

  @Test
  void agreeWithNestedLoops() {
    int withRows = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      RandomQuery random = new RandomQuery(new Random(new SplittableRandom(seed).nextLong()), 2);
      Tap tap = tap().workDir(folder.resolve("seed" + seed).toString()).fusion(seed % 8 != 0);

      List<List<Object>> rows =
          read(tap, random.query.writes(listPipe())).stream()
              .map(row -> row.stream().map(NestedLoops::plain).toList())
              .toList();

      assertThat(rows)
          .as("seed %d:%n%s", seed, String.join("\n", random.description))
          .containsExactlyInAnyOrderElementsOf(random.expected);
      withRows += rows.isEmpty() ? 0 : 1;
    }
    assertThat(withRows).as("queries with rows").isGreaterThan(SEEDS / 2);
  }
}
