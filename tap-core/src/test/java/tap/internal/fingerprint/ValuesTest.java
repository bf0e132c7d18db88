package tap.internal.fingerprint;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import tap.internal.fingerprint.analysis.Fingerprinter;

class ValuesTest {
  private final Fingerprinter fingerprinter = new Fingerprinter(getClass());

  /** Hashed by identity, so that sets of these have a new order each time. */
  static final class Page {
    final int rank;
    final Set<Page> links = new HashSet<>();

    Page(int rank) {
      this.rank = rank;
    }
  }

  private static List<Object> differentValues() {
    Properties defaults = new Properties();
    defaults.setProperty("a", "b");
    return Arrays.asList(
        null,
        "",
        "\0",
        "1",
        1,
        1L,
        1.0,
        1f,
        '1',
        (short) 1,
        (byte) 1,
        0.0,
        -0.0,
        true,
        new BigDecimal("1.0"),
        new BigDecimal("1.00"),
        Instant.ofEpochSecond(0, 7),
        Instant.EPOCH,
        ZoneId.of("Europe/Oslo"),
        DayOfWeek.MONDAY,
        new byte[] {0},
        new byte[] {0, 0},
        new int[] {0},
        new String[] {"a"},
        String.class,
        List.of("ab", "c"),
        List.of("a", "bc"),
        List.of("c", "ab"),
        List.of(List.of(1), List.of()),
        List.of(List.of(), List.of(1)),
        Map.of("a", 1, "b", 2),
        Map.of("a", 2, "b", 1),
        Map.of("a", List.of(1), "b", List.of(2)),
        Map.of("a", List.of(2), "b", List.of(1)),
        new LinkedHashSet<>(List.of(1, 2)),
        new LinkedHashSet<>(List.of(2, 1)),
        Collections.unmodifiableMap(inOrder("a", "b")),
        Collections.unmodifiableMap(inOrder("b", "a")),
        new TreeSet<String>(),
        new TreeSet<>(String.CASE_INSENSITIVE_ORDER),
        Optional.empty(),
        Optional.of(1),
        Pattern.compile("a"),
        Pattern.compile("a", Pattern.CASE_INSENSITIVE),
        new Random(1),
        new Random(2),
        new AtomicReference<>(new Page(1)),
        new AtomicReference<>(new Page(2)),
        new Properties(),
        new Properties(defaults),
        Map.Entry.<String, String>comparingByKey(),
        Map.Entry.<String, String>comparingByValue());
  }

  private static Map<String, Integer> inOrder(String first, String second) {
    Map<String, Integer> map = new LinkedHashMap<>();
    map.put(first, 0);
    map.put(second, 0);
    return map;
  }

  @Test
  void differentValuesDifferAndEqualOnesAgree() {
    List<String> digests = differentValues().stream().map(fingerprinter::digest).toList();

    assertThat(digests).doesNotHaveDuplicates();
    assertThat(differentValues()).map(fingerprinter::digest).containsExactlyElementsOf(digests);
  }

  /** Two vectors of the algorithm's reference implementation: no bytes, and the bytes 0 to 7. */
  @Test
  void theHashIsSipHash() {
    assertThat(new Hash().hex()).isEqualTo("a3817f04ba25a8e66df67214c7550293");
    assertThat(new Hash().add(0x0706050403020100L).hex())
        .isEqualTo("3b62a9ba6258f5610f83e264f31497b4");
  }

  @Test
  void theOrderOfAHashTableDoesNotCount() {
    Map<Integer, String> small = new HashMap<>(2);
    Map<Integer, String> large = new HashMap<>(4096);
    for (int key : List.of(1000, 1, 64)) {
      small.put(key, "v" + key);
      large.put(key, "v" + key);
    }

    assertThat(List.copyOf(small.keySet())).isNotEqualTo(List.copyOf(large.keySet()));
    assertThat(fingerprinter.digest(small)).isEqualTo(fingerprinter.digest(large));
  }

  @Test
  void aCyclicGraphCountsByItsLinksAndNotByIdentityHashes() {
    for (long seed = 0; seed < 20; seed++) {
      String digest = fingerprinter.digest(web(seed, false));

      assertThat(fingerprinter.digest(web(seed, false))).isEqualTo(digest);
      assertThat(fingerprinter.digest(web(seed, true))).isNotEqualTo(digest);
    }
  }

  /** A ring with random shortcuts, and perhaps one link more. */
  private static Page web(long seed, boolean extraLink) {
    Random random = new Random(seed);
    List<Page> pages = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      pages.add(new Page(random.nextInt(3)));
    }
    for (int i = 0; i < 200; i++) {
      pages.get(i).links.add(pages.get((i + 1) % 200));
      pages.get(i).links.add(pages.get(random.nextInt(199)));
    }
    if (extraLink) {
      pages.get(100).links.add(pages.get(199));
    }
    return pages.get(0);
  }

  @Test
  void aLongChainAndHeavySharingAreDigestedToTheEnd() {
    assertThat(fingerprinter.digest(chain(1))).isNotEqualTo(fingerprinter.digest(chain(2)));
  }

  private static Object chain(int end) {
    Object link = end;
    for (int i = 0; i < 20_000; i++) {
      link = new Object[] {link, link};
    }
    return link;
  }

  @Test
  void aValueThatCannotBeReadEqualsNoOther() {
    Object unreadable = Pattern.compile("a").matcher("a");

    assertThat(fingerprinter.digest(unreadable)).isNotEqualTo(fingerprinter.digest(unreadable));
  }

  @Test
  void aStandInTakesTheObjectsPlace() throws Exception {
    UnaryOperator<Object> standIn = object -> object instanceof Page ? "page" : object;
    List<Fingerprint> stages =
        fingerprinter.ofAll(
            List.of(
                new Roots(List.of(Optional.of(new Page(1))), standIn, List.of(), Map.of()),
                new Roots(List.of(Optional.of(new Page(2))), standIn, List.of(), Map.of()),
                UserCode.roots(Optional.of(new Page(2)))));

    assertThat(stages.get(0).digest())
        .isEqualTo(stages.get(1).digest())
        .isNotEqualTo(stages.get(2).digest());
  }
}
