package tap.examples.conformance;

import org.junit.jupiter.api.Nested;

/** The conformance suite on the embedded engine. */
class LocalEngineTest {
  @Nested
  class Phases extends PhaseConformance {
    @Override
    String engine() {
      return "local";
    }
  }

  @Nested
  class Relations extends RelationalConformance {
    @Override
    String engine() {
      return "local";
    }
  }

  @Nested
  class Queries extends QueryConformance {
    @Override
    String engine() {
      return "local";
    }
  }

  @Nested
  class Formats extends FormatConformance {
    @Override
    String engine() {
      return "local";
    }
  }

  @Nested
  class Runs extends RunConformance {
    @Override
    String engine() {
      return "local";
    }
  }
}
