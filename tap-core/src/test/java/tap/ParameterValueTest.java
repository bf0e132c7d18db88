package tap;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class ParameterValueTest extends PipelineFixture {
  @Test
  void aValueWithNoTextIsAMistakeInTheDeclaration() {
    Phase phase = new Phase().reads(items("a1")).set("limit", null).version(new int[] {1});
    assertThatThrownBy(() -> rows(output(Item.class, phase)))
        .isInstanceOf(TapException.class)
        .hasMessageContainingAll(
            "ParameterValueTest.java:",
            "set(\"limit\", ...) was given null",
            "version was given an array");
  }
}
