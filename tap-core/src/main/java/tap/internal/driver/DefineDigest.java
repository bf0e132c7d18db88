package tap.internal.driver;

import java.io.IOException;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tap.Tap;
import tap.TapApp;
import tap.internal.build.Settings;
import tap.internal.build.work.WorkFolder;
import tap.internal.fingerprint.Fingerprint;
import tap.internal.fingerprint.Roots;
import tap.internal.fingerprint.analysis.Fingerprinter;
import tap.internal.fingerprint.code.Program;
import tap.internal.storage.LocalStorage;

/** Fingerprints an application's {@code define} as if it were a phase's code. */
final class DefineDigest {
  private DefineDigest() {}

  /** A digest of the method's code and the application's fields; null if it reaches outside. */
  static @Nullable String of(TapApp app, PlannedRun sample) {
    Settings settings = sample.settings();
    String owner = app.getClass().getName().replace('.', '/');
    String type = MethodType.methodType(void.class, Tap.class).toMethodDescriptorString();
    // The method reference app::define, which only the application's own class could write.
    SerializedLambda define =
        new SerializedLambda(
            app.getClass(),
            owner,
            "define",
            type,
            MethodHandleInfo.REF_invokeVirtual,
            owner,
            "define",
            type,
            type,
            new Object[] {app});
    try {
      WorkFolder work = new WorkFolder(sample.plan(), settings.workDir(), settings.storages());
      Fingerprinter fingerprinter =
          new Fingerprinter(
              new Program(app.getClass(), settings.userPackages(), settings.vouched()),
              work.isLocal() ? LocalStorage.toPath(work.cache()) : null);
      Fingerprint code =
          fingerprinter
              .ofAll(
                  List.of(
                      new Roots(List.of(define), UnaryOperator.identity(), List.of(), Map.of())))
              .get(0);
      if (!settings.dryRun()) {
        fingerprinter.saveCache();
      }
      return code.undeclared().isEmpty() && code.files().isEmpty() ? code.digest() : null;
    } catch (IOException e) {
      return null; // The periods are then checked in full, and their runs report it.
    }
  }
}
