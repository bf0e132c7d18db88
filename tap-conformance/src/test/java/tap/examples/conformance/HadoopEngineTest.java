package tap.examples.conformance;

import org.junit.jupiter.api.Nested;

/** The conformance suite on Hadoop's local job runner. */
class HadoopEngineTest {
  @Nested
  class Phases extends PhaseConformance {
    @Override
    String engine() {
      return "hadoop";
    }
  }

  @Nested
  class Relations extends RelationalConformance {
    @Override
    String engine() {
      return "hadoop";
    }
  }

  @Nested
  class Queries extends QueryConformance {
    @Override
    String engine() {
      return "hadoop";
    }
  }

  @Nested
  class Formats extends FormatConformance {
    @Override
    String engine() {
      return "hadoop";
    }
  }

  @Nested
  class Runs extends RunConformance {
    @Override
    String engine() {
      return "hadoop";
    }
  }
}
