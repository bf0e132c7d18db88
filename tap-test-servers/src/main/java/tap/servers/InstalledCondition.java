package tap.servers;

import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Skips a test whose server is missing and says so, or fails it where servers are required. */
abstract class InstalledCondition implements ExecutionCondition {
  private final boolean installed;
  private final String advice;

  InstalledCondition(boolean installed, String advice) {
    this.installed = installed;
    this.advice = advice;
  }

  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext test) {
    if (installed) {
      return ConditionEvaluationResult.enabled("its server is installed");
    }
    String name =
        test.getRequiredTestClass().getName()
            + test.getTestMethod().map(method -> "." + method.getName()).orElse("");
    if (Boolean.getBoolean("tap.servers.required")) {
      throw new IllegalStateException(name + " cannot run: " + advice);
    }
    System.err.println("Skipped " + name + ": " + advice);
    return ConditionEvaluationResult.disabled(advice);
  }
}
