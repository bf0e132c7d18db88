package tap.testing;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives each test a {@link Workspace} of its own, as a parameter of the test method and of its
 * {@code BeforeEach} and {@code AfterEach} methods, and removes it afterwards.
 */
public final class WorkspaceExtension
    implements BeforeEachCallback, ParameterResolver, AfterEachCallback {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(WorkspaceExtension.class);

  /** For {@code ExtendWith}. */
  public WorkspaceExtension() {}

  @Override
  public void beforeEach(ExtensionContext test) {
    test.getStore(NAMESPACE).put(Workspace.class, new Workspace(test.getRequiredTestClass()));
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext test) {
    return parameter.getParameter().getType() == Workspace.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext test) {
    Object workspace = test.getStore(NAMESPACE).get(Workspace.class);
    if (workspace == null) {
      throw new ParameterResolutionException(
          "A Workspace belongs to one test. Take it as a parameter of a @Test or @BeforeEach method");
    }
    return workspace;
  }

  @Override
  public void afterEach(ExtensionContext test) {
    Workspace workspace = test.getStore(NAMESPACE).remove(Workspace.class, Workspace.class);
    if (workspace != null) {
      workspace.close();
    }
  }
}
