package tap.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import tap.Pipe;
import tap.TapException;

class ClojureOpTest extends QueryFixture {
  @Test
  void aVarIsAFunctionOrAFilter() {
    check(
        new Subquery("?name", "?later", "?half")
            .predicate(AGES, "?p", "?age")
            .predicate(new ClojureOp("clojure.core", "odd?"), "?age")
            .predicate(new ClojureOp("clojure.string", "upper-case"), "?p")
            .out("?name")
            .predicate(new ClojureOp("clojure.core", "+", List.of(10)), "?age")
            .out("?later")
            .predicate(new ClojureOp("clojure.core", "/"), "?age", 2)
            .out("?half"),
        "BOB 35 12.5",
        "CAT 35 12.5",
        "DAN 51 20.5");
  }

  @Test
  void aSequenceIsSpreadOverOutputsOrRows() {
    ClojureOp split = new ClojureOp("clojure.string", "split");
    Pattern space = Pattern.compile(" ");
    check(
        new Subquery("?b", "?a")
            .predicate(List.of("x y"), "?s")
            .predicate(split, "?s", space)
            .out("?a", "?b"),
        "y x");
    check(
        new Subquery("?w")
            .predicate(List.of("x y"), "?s")
            .predicate(split.mapcat(), "?s", space)
            .out("?w"),
        "x",
        "y");
  }

  @Test
  void mistakesAreRefusedWithTheirLine() {
    assertThatThrownBy(() -> new ClojureOp("clojure.core", "nope"))
        .isInstanceOf(TapException.class)
        .hasMessageContainingAll("ClojureOpTest.java:", "no function named nope");
    assertThatThrownBy(() -> new ClojureOp("no.such", "f"))
        .hasMessageContaining("cannot be loaded");
    Subquery query = new Subquery("?p").predicate(AGES, "?p", "?age");
    assertThatThrownBy(
            () -> rows(query.predicate(new ClojureOp("clojure.core", "odd?"), "?age", 1)))
        .hasMessageContaining("it takes ([n])");
  }

  @Test
  void changingANamespaceThatTheVarRequiresRerunsTheQuery() throws IOException {
    Files.writeString(
        folder.resolve("shop_prices.clj"),
        "(ns shop-prices (:require [shop-tax :as tax])) (defn gross [n] (+ n tax/flat))");
    Files.writeString(folder.resolve("shop_tax.clj"), "(ns shop-tax) (def flat 2)");
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, before)) {
      Thread.currentThread().setContextClassLoader(loader);
      assertThat(ranFor(gross())).isNotEmpty();
      assertThat(folder.resolve("out/part-00000")).hasContent("12");
      assertThat(ranFor(gross())).isEmpty();
      Files.writeString(folder.resolve("shop_tax.clj"), "(ns shop-tax) (def flat 3)");
      assertThat(ranFor(gross())).isNotEmpty();
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  private Pipe<?> gross() {
    return new Subquery("?gross")
        .predicate(List.of(10), "?n")
        .predicate(new ClojureOp("shop-prices", "gross"), "?n")
        .out("?gross")
        .writes(Api.hfsTextline(folder.resolve("out").toString()));
  }

  private List<String> ranFor(Pipe<?> output) {
    return tap().produces(output).run().ran();
  }
}
