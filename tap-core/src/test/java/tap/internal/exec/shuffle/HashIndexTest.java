package tap.internal.exec.shuffle;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tap.internal.codec.ByteSink;

class HashIndexTest {
  @ParameterizedTest
  @CsvSource({
    "0, 1, 23",
    "1, 1, 23",
    "50, 1, 23",
    "30000, 1, 23",
    "30000, 900000, 23",
    "30000, 50000000, 23",
    "30000, 1, 9",
    "30000, 50000000, 9",
    "50, 50000000, 9",
    "30000, 900000, 60"
  })
  void givesEachKeysValuesInOrderOnTheHeapOrOff(
      int entries, long memory, int keyLengths, @TempDir Path scratch) throws IOException {
    Random random = new Random(entries);
    Map<String, List<String>> oracle = new HashMap<>();
    try (HashIndex index = new HashIndex(new MemoryBudget(memory, 1).grant(0), scratch)) {
      for (int i = 0; i < entries; i++) {
        String key = key(random.nextInt(entries), keyLengths);
        String value = i + "v".repeat(i == 7 ? 300_000 : random.nextInt(14));
        oracle.computeIfAbsent(key, unused -> new ArrayList<>()).add(value);
        index.add((key + value).getBytes(US_ASCII), key.length(), value.length());
      }
      index.seal();

      int[] starts = new int[entries + 3];
      StringBuilder keys = new StringBuilder();
      for (int i = 1; i < starts.length; i++) {
        starts[i] = keys.append(key(i - 1, keyLengths)).length();
      }
      long[] lasts = index.lastOfEach(padded(keys.toString()), starts);
      for (int i = 0; i < lasts.length; i++) {
        long last = lasts[i];
        String key = key(i, keyLengths);
        assertThat(values(index, last)).isEqualTo(oracle.getOrDefault(key, List.of()));
        assertThat(index.last(padded(key), key.length())).isEqualTo(last);
      }
    }
  }

  private static byte[] padded(String keys) {
    return (keys + "#".repeat(16)).getBytes(US_ASCII);
  }

  private static String key(int number, int lengths) {
    return number == 0 ? "" : "k".repeat(number % lengths) + number;
  }

  private static List<String> values(HashIndex index, long last) {
    List<String> values = new ArrayList<>();
    ByteSink entry = new ByteSink(1);
    for (long at = last; at != HashIndex.NONE; at = at == last ? HashIndex.NONE : at) {
      at = index.next(at);
      index.copy(at, entry);
      values.add(new String(entry.toByteArray(), US_ASCII).substring(index.keyLength(at)));
    }
    return values;
  }
}
