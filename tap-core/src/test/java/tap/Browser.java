package tap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Headless Chromium with no network, driven through chromedriver on loopback. */
final class Browser implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String READY = "started successfully on port ";

  private final Process driver;
  private String address;

  /** Starts the browser, or skips the test where it is not installed. */
  Browser(Path profile) throws IOException {
    Optional<Path> chromium = onPath("chromium");
    Optional<Path> chromedriver = onPath("chromedriver");
    assumeTrue(chromium.isPresent() && chromedriver.isPresent(), "needs chromium and chromedriver");
    driver =
        new ProcessBuilder(chromedriver.get().toString(), "--port=0")
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      BufferedReader log = driver.inputReader(UTF_8);
      String ready = log.lines().filter(line -> line.contains(READY)).findFirst().orElseThrow();
      address =
          "http://127.0.0.1:"
              + ready.substring(ready.indexOf(READY)).replaceAll("\\D", "")
              + "/session";
      List<String> flags =
          new ArrayList<>(
              List.of(
                  "--headless",
                  "--disable-gpu",
                  "--disable-quic",
                  "--disable-background-networking",
                  "--disable-component-update",
                  "--disable-dev-shm-usage",
                  "--host-resolver-rules=MAP * ~NOTFOUND",
                  "--window-size=1200,900",
                  "--user-data-dir=" + profile));
      if (System.getProperty("user.name").equals("root")) {
        flags.add("--no-sandbox");
      }
      Object options =
          Map.of(
              "goog:chromeOptions",
              Map.of("binary", chromium.get().toString(), "args", flags),
              "goog:loggingPrefs",
              Map.of("browser", "ALL"));
      address +=
          "/"
              + call("POST", "", Map.of("capabilities", Map.of("alwaysMatch", options)))
                  .get("sessionId")
                  .asText();
    } catch (IOException | RuntimeException e) {
      stop(driver.descendants().toList());
      throw e;
    }
  }

  void open(Path page) throws IOException {
    call("POST", "/url", Map.of("url", page.toUri().toString()));
  }

  /** The value of a JavaScript expression, in which {@code all(selector)} lists elements. */
  JsonNode evaluate(String expression) throws IOException {
    String script = "const all = s => [...document.querySelectorAll(s)]; return " + expression;
    return call("POST", "/execute/sync", Map.of("script", script, "args", List.of()));
  }

  /** The text of each visible element that a selector finds. */
  List<String> texts(String selector) throws IOException {
    List<String> texts = new ArrayList<>();
    evaluate(
            "all('"
                + selector
                + "').filter(e => e.checkVisibility()).map(e => e.textContent.trim())")
        .forEach(text -> texts.add(text.asText()));
    return texts;
  }

  /** What the console has shown since the last call, such as a blocked request. */
  List<String> complaints() throws IOException {
    return call("POST", "/se/log", Map.of("type", "browser")).findValuesAsText("message");
  }

  @Override
  public void close() throws IOException {
    List<ProcessHandle> started = driver.descendants().toList();
    try {
      call("DELETE", "", Map.of());
    } finally {
      stop(started);
    }
  }

  /** The browser's processes can outlive it, and write to the profile while that is deleted. */
  private void stop(List<ProcessHandle> started) {
    started.forEach(ProcessHandle::destroyForcibly);
    driver.destroyForcibly().onExit().join();
  }

  private JsonNode call(String method, String path, Object body) throws IOException {
    HttpURLConnection request =
        (HttpURLConnection) URI.create(address + path).toURL().openConnection(Proxy.NO_PROXY);
    request.setRequestMethod(method);
    request.setReadTimeout(90_000);
    if (method.equals("POST")) {
      request.setDoOutput(true);
      JSON.writeValue(request.getOutputStream(), body);
    }
    boolean failed = request.getResponseCode() != HttpURLConnection.HTTP_OK;
    try (InputStream in = failed ? request.getErrorStream() : request.getInputStream()) {
      JsonNode value = JSON.readTree(in).get("value");
      if (failed) {
        throw new IOException(value.path("message").asText());
      }
      return value;
    }
  }

  private static Optional<Path> onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> Path.of(folder, program))
        .filter(Files::isExecutable)
        .findFirst();
  }
}
