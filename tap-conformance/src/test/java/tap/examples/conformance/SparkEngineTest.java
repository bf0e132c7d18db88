package tap.examples.conformance;

import org.junit.jupiter.api.Nested;

/** The conformance suite on Spark's local master. */
class SparkEngineTest {
  @Nested
  class Phases extends PhaseConformance {
    @Override
    String engine() {
      return "spark";
    }
  }

  @Nested
  class Relations extends RelationalConformance {
    @Override
    String engine() {
      return "spark";
    }
  }

  @Nested
  class Queries extends QueryConformance {
    @Override
    String engine() {
      return "spark";
    }
  }

  @Nested
  class Formats extends FormatConformance {
    @Override
    String engine() {
      return "spark";
    }
  }

  @Nested
  class Runs extends RunConformance {
    @Override
    String engine() {
      return "spark";
    }
  }
}
