package tap.cassandra;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static tap.spi.KeyLedger.mix;

import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.StagedRows;
import tap.spi.KeyLedger;

/**
 * Refuses changes whose outcome would depend on which arrives last: differing rows with one primary
 * key, or differing static columns in one partition, at one write time.
 *
 * <p>One pass compares 64-bit hashes. Only if some clash does a second compare the rows themselves.
 */
final class ConflictCheck {
  /** The cells at {@code key} decide those at {@code value}. */
  private record Rule(String keyName, int[] key, int[] value, boolean coversDeletions) {}

  private record Seen(Change change, long number) {}

  private final CassandraTable table;
  private final List<Column> columns;
  private final List<Rule> rules = new ArrayList<>();
  private final boolean[] byValue;

  ConflictCheck(CassandraTable table, List<Column> columns) {
    this.table = table;
    this.columns = columns;
    rules.add(new Rule("primary key", where(Column::isKey), where(each -> !each.isKey()), true));
    int[] statics = where(column -> column.role() == Column.Role.STATIC);
    if (statics.length > 0) {
      int[] partition = where(column -> column.role() == Column.Role.PARTITION_KEY);
      rules.add(new Rule("partition key", partition, statics, false));
    }
    byValue = new boolean[columns.size()];
    for (int i : where(column -> column.role() == Column.Role.CLUSTERING)) {
      byValue[i] = columns.get(i).type().equals(DataTypes.DECIMAL);
    }
  }

  private int[] where(Predicate<Column> test) {
    return IntStream.range(0, columns.size()).filter(i -> test.test(columns.get(i))).toArray();
  }

  void check(StagedRows<?> rows, ChangeEncoder encoder) throws IOException {
    Set<Long> suspects;
    try (KeyLedger ledger = KeyLedger.forKeys(rows.size() * rules.size(), rows.scratch())) {
      encoder.forEach(
          rows,
          (change, number) -> {
            for (Rule rule : rules) {
              if (rule.coversDeletions() || !change.deletes()) {
                ledger.add(
                    keyHash(rule, change),
                    change.deletes() ? 0 : hash(mix(0, 1), rule.value(), change));
              }
            }
          });
      suspects = ledger.conflicts();
    }
    if (!suspects.isEmpty()) {
      confirm(rows, encoder, suspects);
    }
  }

  private void confirm(StagedRows<?> rows, ChangeEncoder encoder, Set<Long> suspects)
      throws IOException {
    Map<List<Object>, Seen> seen = new HashMap<>();
    encoder.forEach(
        rows,
        (change, number) -> {
          for (Rule rule : rules) {
            if ((rule.coversDeletions() || !change.deletes())
                && suspects.contains(keyHash(rule, change))) {
              List<Object> key = new ArrayList<>(List.of(rule.keyName(), change.time()));
              IntStream.of(rule.key()).forEach(i -> key.add(cell(change, i)));
              Seen first = seen.putIfAbsent(key, new Seen(change, number));
              if (first != null) {
                compare(rule, first, new Seen(change, number));
              }
            }
          }
        });
  }

  private void compare(Rule rule, Seen first, Seen second) throws IOException {
    Change a = first.change();
    Change b = second.change();
    if (a.deletes() != b.deletes()) {
      throw conflict(rule, first, second, "one is a deletion");
    }
    for (int i : rule.value()) {
      if (!a.deletes() && !Objects.equals(a.cells()[i], b.cells()[i])) {
        throw conflict(rule, first, second, "one has " + show(a, i) + ", the other " + show(b, i));
      }
    }
  }

  private IOException conflict(Rule rule, Seen first, Seen second, String difference) {
    boolean timed = first.change().time() != Change.NOW;
    return new FormatException(
        table.toString(),
        "records " + first.number() + " and " + second.number(),
        "they have the same %s (%s)%s but differ: %s. Nothing was written. Keep one of them, or %s"
            .formatted(
                rule.keyName(),
                IntStream.of(rule.key())
                    .mapToObj(i -> show(first.change(), i))
                    .collect(joining(", ")),
                timed ? " and write time" : "",
                difference,
                timed ? "let their times differ" : "let the latest win with writeTime(field)"));
  }

  private String show(Change change, int i) {
    return CqlTypes.show(columns.get(i).name(), columns.get(i).type(), change.cells()[i]);
  }

  /** As clustering keys, the decimals 1.0 and 1.00 are the same. */
  private @Nullable ByteBuffer cell(Change change, int i) {
    ByteBuffer bytes = change.cells()[i];
    if (!byValue[i]) {
      return bytes;
    }
    BigDecimal number = requireNonNull(TypeCodecs.DECIMAL.decode(bytes, CqlTypes.ENCODING));
    return TypeCodecs.DECIMAL.encode(number.stripTrailingZeros(), CqlTypes.ENCODING);
  }

  private long keyHash(Rule rule, Change change) {
    long hash = hash(mix(mix(0, change.time()), rule.key().length), rule.key(), change);
    return hash == 0 ? 1 : hash;
  }

  private long hash(long seed, int[] cells, Change change) {
    long hash = seed;
    for (int i : cells) {
      hash = mix(hash, cell(change, i));
    }
    return hash;
  }
}
