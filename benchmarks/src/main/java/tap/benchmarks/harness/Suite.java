package tap.benchmarks.harness;

/**
 * A set of measurements. To add one, put a public class named {@code FooBarSuite} in {@code
 * tap.benchmarks.suites}; {@code --suite foo-bar} then runs it.
 */
public interface Suite {
  /** Measures, usually through {@link Bench#compare}. */
  void run(Bench bench) throws Exception;
}
