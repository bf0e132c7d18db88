package tap.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tap.formats.InMemory.cat;
import static tap.formats.InMemory.read;
import static tap.formats.InMemory.text;

import clojure.java.api.Clojure;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tap.format.FormatException;
import tap.type.RecordType;

class EdnFormatTest {
  private static final EdnFormat EDN = new EdnFormat();

  record User(long userId, String name) {}

  record Rich(
      String text,
      double ratio,
      BigDecimal price,
      DayOfWeek day,
      Instant at,
      UUID id,
      Set<Long> seen,
      Map<List<Long>, String> grid) {}

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{:user-id 1, :name \"ann\"}\n{:user-id 2}\n",
        "; people\n[{:userId 1N\n  :name :ann} #_{:userId 9} {\"user_id\" +2 :name nil #_ #_ :a :b}]",
        "(#app.User{:userId 1 :name ann} #:user{:user-id 2})",
        "{:userId 1 :user/name \"ann\"} {:user/user-id 2}",
        "{:name \"\\u0061nn\" :userId 1.0M}{:userId 2};end"
      })
  void theWaysOfWritingRecordsAgree(String text) throws IOException {
    assertThat(read(EDN, text, User.class)).containsExactly(new User(1, "ann"), new User(2, null));
  }

  @Test
  void clojureReadsWhatTapWritesAndTapReadsWhatClojurePrints() throws IOException {
    Rich rich =
        new Rich(
            "a\"\\\n\u0001é",
            Double.NEGATIVE_INFINITY,
            new BigDecimal("1.50"),
            DayOfWeek.MONDAY,
            Instant.parse("2026-01-02T03:04:05.678Z"),
            new UUID(1, 2),
            Set.of(7L),
            Map.of(List.of(1L, 2L), "x"));
    String printed =
        (String)
            Clojure.var("clojure.core", "pr-str")
                .invoke(Clojure.read(text(EDN, RecordType.of(Rich.class), List.of(rich))));
    assertThat(printed)
        .contains(
            ":ratio ##-Inf",
            ":price 1.50M",
            ":day :MONDAY",
            ":at #inst",
            ":id #uuid",
            ":seen #{7}",
            "{[1 2] \"x\"}");
    assertThat(read(EDN, printed, Rich.class)).containsExactly(rich);
  }

  @Test
  void withoutAClassValuesKeepTheirKinds() throws IOException {
    assertThat(cat(EDN, "{:a/b #inst \"2026-03\" :c #{\\a \\newline} :d {1 2}}"))
        .isEqualTo("{\"a/b\":\"2026-03-01T00:00:00Z\",\"c\":[\"a\",\"\\n\"],\"d\":[[1,2]]}\n");
    assertThat(cat(EDN, "[1 \"a\"]\n[2 nil]")).isEqualTo("[1,\"a\"]\n[2,null]\n");
    assertThat(cat(EDN, "[{:a 1} {:a 2}]")).isEqualTo("{\"a\":1}\n{\"a\":2}\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{:a",
        "\"open",
        "{:a}",
        "[1)",
        "010",
        "1/2",
        "\"\\q\"",
        "##Big",
        "#=(exit)",
        "\\long",
        "#_",
        "{1 2 1 3}"
      })
  void malformedTextIsAnErrorWithItsLine(String text) {
    assertThatThrownBy(() -> read(EDN, "1\n" + text, RecordType.any()))
        .isInstanceOf(FormatException.class)
        .hasMessageStartingWith("in, line 2: ");
  }

  @Test
  void endlessTagsAreRefused() {
    for (String prefix : List.of("#a ", "#_")) {
      assertThatThrownBy(() -> read(EDN, prefix.repeat(100_000) + "1", RecordType.any()))
          .hasMessageContaining("maxDepth(");
    }
  }
}
