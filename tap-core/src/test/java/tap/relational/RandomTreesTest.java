package tap.relational;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tap.Tap;
import tap.relational.SqlTree.Item;

/** Random operator trees give the rows that H2 gives. {@code -Dtap.trees=N} runs more of them. */
class RandomTreesTest extends RelationFixture {
  private static final long SMALL = Rewrites.SMALL_BYTES;
  private static final List<Rewrites> PLANS =
      List.of(Rewrites.ALL, new Rewrites(List.of(), SMALL, SMALL), MERGE, INDEX_LEFT, INDEX_RIGHT);

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("tap.trees", SqlTree.OPERATORS));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyPlanGivesTheRowsOfTheSameQueryInSql(int seed) throws SQLException {
    try (SqlTree tree = new SqlTree(seed)) {
      List<Item> expected = tree.expected();
      for (int plan = 0; plan < PLANS.size(); plan++) {
        Tap tap = (seed + plan) % 3 == 0 ? tap().memory(4096).splitSize(256) : tap();
        assertThat(rows(tap.fusion((seed + plan) % 4 != 1), tree.relation(PLANS.get(plan))))
            .as("%s of%n%s", PLANS.get(plan), tree)
            .containsExactlyInAnyOrderElementsOf(expected);
      }
    }
  }
}
