package tap.s3;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.servers.HttpProxy;
import tap.servers.HttpProxy.Fault;
import tap.servers.SeaweedFs;
import tap.spi.Storage;
import tap.testing.Workspace;
import tap.testing.WorkspaceExtension;

/** A folder on the server, and a proxy in front of it whose plan a test may change. */
@ExtendWith({SeaweedFs.Installed.class, WorkspaceExtension.class})
abstract class S3Fixture {
  static final HttpProxy.Plan NO_FAULTS = request -> Fault.NONE;

  SeaweedFs s3;
  String folder;
  HttpProxy proxy;
  Workspace workspace;
  volatile HttpProxy.Plan plan = NO_FAULTS;
  private final AtomicInteger containers = new AtomicInteger();

  @BeforeEach
  void start(Workspace given) throws IOException {
    workspace = given;
    s3 = SeaweedFs.get();
    folder = s3.newFolder();
    proxy = new HttpProxy(s3.port(), request -> plan.of(request));
  }

  @AfterEach
  void stop() throws IOException {
    proxy.close();
  }

  /** A pipeline that reaches the server through the proxy. */
  Tap proxied() {
    return workspace.tap().set(S3Settings.ENDPOINT, proxy.endpoint());
  }

  /** The same on a machine with an empty disk. */
  Tap inNewContainer() {
    return proxied().workDir(workspace.path("container" + containers.incrementAndGet()).toString());
  }

  /** The storage behind the proxy, with some settings as names and values. */
  Storage storage(String... settings) throws IOException {
    Map<String, String> all = new HashMap<>(Map.of(S3Settings.ENDPOINT, proxy.endpoint()));
    for (int i = 0; i < settings.length; i += 2) {
      all.put(settings[i], settings[i + 1]);
    }
    return new S3StorageProvider().open("s3://" + SeaweedFs.BUCKET, all);
  }

  /** The phase "copy", between two paths in the folder. */
  Pipe<String> copy(String from, String to) {
    Pipe<String> copy = Pipe.of(String.class).at(folder + "/" + to);
    new Phase().named("copy").reads(Pipe.of(String.class).at(folder + "/" + from)).writes(copy);
    return copy;
  }

  /** The lines at a path in the folder, as another pipeline reads them. */
  List<String> lines(String path) {
    return workspace.rows(Pipe.of(String.class).at(folder + "/" + path));
  }

  List<String> openUploads() {
    return s3
        .client()
        .listMultipartUploads(request -> request.bucket(SeaweedFs.BUCKET))
        .uploads()
        .stream()
        .map(MultipartUpload::key)
        .filter(key -> key.startsWith(SeaweedFs.key(folder) + "/"))
        .toList();
  }
}
