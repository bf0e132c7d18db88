package tap.servers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A server's processes and its temporary folder, all of which go when the JVM ends. */
final class ServerProcess {
  /** SeaweedFS also listens this far above each port that it is given. */
  private static final int TWIN_PORT = 10_000;

  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** These ports and their twins lie below those that the system hands to clients. */
  private static final AtomicInteger NEXT_PORT =
      new AtomicInteger(10_000 + (int) (ProcessHandle.current().pid() % 400) * 20);

  private final Path folder;
  private final List<Process> started = new CopyOnWriteArrayList<>();

  ServerProcess(String name) throws IOException {
    folder = Files.createTempDirectory("tap-" + name);
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
  }

  static Optional<Path> onPath(String program) {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .map(each -> Path.of(each, program).toAbsolutePath())
        .filter(Files::isExecutable)
        .findFirst();
  }

  static int freePort() {
    while (true) {
      int port = NEXT_PORT.getAndIncrement();
      if (isFree(port) && isFree(port + TWIN_PORT)) {
        return port;
      }
    }
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException taken) {
      return false;
    }
  }

  Path folder() {
    return folder;
  }

  Process start(ProcessBuilder command) throws IOException {
    Process process =
        command
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
            .start();
    started.add(process);
    return process;
  }

  /** Repeats a first request until the server answers it. */
  void await(Process server, Callable<?> request) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      try {
        request.call();
        return;
      } catch (Exception notYet) {
        if (!server.isAlive() || System.nanoTime() > deadline) {
          throw new IOException("The server did not start:\n" + log(), notYet);
        }
        Thread.sleep(100);
      }
    }
  }

  String log() throws IOException {
    return Files.readString(folder.resolve("log"), ISO_8859_1);
  }

  private void stop() {
    for (Process process : started) {
      List<ProcessHandle> children = process.descendants().toList();
      process.destroyForcibly().onExit().join();
      children.forEach(ProcessHandle::destroyForcibly);
    }
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
