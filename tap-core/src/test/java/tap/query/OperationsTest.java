package tap.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import tap.query.op.Div;
import tap.query.op.Equals;
import tap.query.op.GT;
import tap.query.op.GTE;
import tap.query.op.LT;
import tap.query.op.LTE;
import tap.query.op.Minus;
import tap.query.op.Multiply;
import tap.query.op.Plus;
import tap.query.op.ReParse;

class OperationsTest {
  private static boolean holds(CascalogFilter filter, Object... inputs) {
    CallState call = new CallState(List.of(), tuple -> {});
    call.arguments = new TupleEntry(List.of(), new Tuple(inputs));
    return filter.isKeep(new TaskProcess(key -> null, (name, n) -> {}), call);
  }

  private static Object value(ValueFunction function, Object... inputs) {
    return function.apply(new Tuple(inputs));
  }

  @Test
  void comparisonsAreChainedAndTakeNumbersOfAnyClass() {
    assertThat(holds(new LT(), 1, 2L, 2.5, new BigDecimal("2.6"))).isTrue();
    assertThat(holds(new LT(), 1, 3, 2)).isFalse();
    assertThat(holds(new LT(), 1, 1.0)).isFalse();
    assertThat(holds(new LTE(), 1, 1.0, 1L)).isTrue();
    assertThat(holds(new GT(), Long.MAX_VALUE, Long.MAX_VALUE - 1)).isTrue();
    assertThat(holds(new GTE(), 0.0, -0.0, 0)).isTrue();
    assertThat(holds(new GTE(), Double.NaN, 0)).isFalse();
    assertThatThrownBy(() -> holds(new LT(), "1", 2)).hasMessageContaining("\"1\" is not a number");
  }

  @Test
  void equalsTakesAnything() {
    assertThat(holds(new Equals(), 25, 25L, BigInteger.valueOf(25))).isTrue();
    assertThat(holds(new Equals(), null, null)).isTrue();
    assertThat(holds(new Equals(), List.of(1), List.of(1L))).isTrue();
    assertThat(holds(new Equals(), 1, 1.0)).isFalse();
    assertThat(holds(new Equals(), "a", "a", null)).isFalse();
  }

  @Test
  void arithmeticGoesFromLeftToRightInTheWidestForm() {
    assertThat(value(new Plus(), 1, 2, 3)).isEqualTo(6L);
    assertThat(value(new Plus())).isEqualTo(0L);
    assertThat(value(new Minus(), 10, 1, 2)).isEqualTo(7L);
    assertThat(value(new Minus(), 4)).isEqualTo(-4L);
    assertThat(value(new Multiply(), 2, 1.5)).isEqualTo(3.0);
    assertThat(value(new Multiply(), 2, new BigDecimal("0.10"))).isEqualTo(new BigDecimal("0.20"));
    assertThat(value(new Plus(), BigInteger.TEN, 1)).isEqualTo(BigInteger.valueOf(11));
    assertThat(value(new Div(), 12, 2, 4)).isEqualTo(1.5);
  }

  @Test
  void overflowAndDivisionByZeroThrow() {
    assertThatThrownBy(() -> value(new Plus(), Long.MAX_VALUE, 1)).hasMessageContaining("overflow");
    assertThatThrownBy(() -> value(new Minus(), Long.MIN_VALUE)).hasMessageContaining("overflow");
    assertThatThrownBy(() -> value(new Multiply(), 1L << 62, 2)).hasMessageContaining("overflow");
    assertThatThrownBy(() -> value(new Div(), 1.0, 0.0)).hasMessage("division by zero");
  }

  @Test
  void reParseGivesTheSuccessiveMatches() {
    ReParse digits = new ReParse(Pattern.compile("\\d+"));
    assertThat(value(digits, "2026-03-04")).isEqualTo(new Tuple("2026", "03", "04"));
    assertThat(value(digits, "none")).isNull();
  }

  @Test
  void gettersConvert() {
    TupleEntry entry = new TupleEntry(List.of("?a", "?b", "!c"), new Tuple("12", 3.9, null));
    assertThat(entry.getLong("?a")).isEqualTo(12);
    assertThat(entry.getFloat(0)).isEqualTo(12f);
    assertThat(entry.getShort(1)).isEqualTo((short) 3);
    assertThat(entry.getString("?b")).isEqualTo("3.9");
    assertThat(entry.getDouble("!c")).isZero();
    assertThat(entry.getBoolean("!c")).isFalse();
    assertThat(entry.getString("!c")).isNull();
    assertThatThrownBy(() -> entry.get("?d")).hasMessage("there is no field ?d among [?a, ?b, !c]");
  }

  @Test
  void tuplesGrowAndCompareByValue() {
    Tuple tuple = new Tuple(1);
    tuple.add(null);
    tuple.addAll(new Tuple("a", "b"));
    tuple.set(3, "c");
    assertThat((Object) tuple)
        .isEqualTo(new Tuple(1L, null, "a", "c"))
        .hasSameHashCodeAs(new Tuple(1L, null, "a", "c"));
    assertThat(tuple.compareTo(new Tuple(1, 0))).isNegative();
  }
}
