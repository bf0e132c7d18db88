package tap.spi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyLedgerTest {
  @Test
  void findsExactlyTheKeysWithTwoValuesWhateverItsMemory(@TempDir Path scratch) throws IOException {
    for (int capacity : new int[] {0, 100, 10_000}) {
      Random random = new Random(capacity);
      long[] keys = random.longs(capacity == 0 ? 300 : 3000).toArray();
      Map<Long, Set<Long>> values = new HashMap<>();
      try (KeyLedger ledger = new KeyLedger(capacity, scratch)) {
        for (int i = 0; i < 4 * keys.length; i++) {
          long key = keys[random.nextInt(keys.length)];
          long value = random.nextInt(30) == 0 ? 1 : 0;
          values.computeIfAbsent(key, unused -> new HashSet<>()).add(value);
          ledger.add(key, value);
        }
        values.values().removeIf(seen -> seen.size() == 1);
        assertThat(ledger.conflicts()).isNotEmpty().isEqualTo(values.keySet());
      }
      assertThat(scratch).isEmptyDirectory();
    }
  }
}
