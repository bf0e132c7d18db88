package tap.format.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tap.format.FormatException;
import tap.generated.Line;
import tap.type.RecordType;

/** No flag, no system property and no optional library is needed. */
class FreshJvmTest {
  static final class OneField {
    String name = "only";
  }

  /** The program that runs in the other JVM. */
  static final class Program {
    private Program() {}

    public static void main(String[] args) throws IOException {
      System.out.println(
          AvroBytes.read(AvroBytes.write(OneField.class, List.of(new OneField())), OneField.class)
              .get(0)
              .name);
      System.out.println(
          AvroBytes.read(
                  AvroBytes.write(Line.class, List.of(new Line("tea", LocalDate.EPOCH))),
                  Line.class)
              .get(0)
              .getDue());
      for (String path : args) {
        try {
          AvroBytes.read(Files.readAllBytes(Path.of(path)), String.class);
        } catch (FormatException e) {
          System.out.println(e.getMessage().substring(e.getMessage().indexOf("Add")));
        }
      }
    }
  }

  @Test
  void aPojoAndAGeneratedClassWorkAndMissingCodecsAreNamed(@TempDir Path folder) throws Exception {
    String classPath =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> !entry.matches(".*(snappy-java|zstd-jni|xz-|hadoop).*"))
            .collect(Collectors.joining(File.pathSeparator));
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                classPath,
                Program.class.getName()));
    for (String codec : List.of("snappy", "zstandard", "xz")) {
      byte[] bytes =
          AvroBytes.write(new AvroFormat().codec(codec), RecordType.of(String.class), List.of("a"));
      command.add(Files.write(folder.resolve(codec), bytes).toString());
    }
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8).lines())
        .containsExactly(
            "only",
            "1970-01-01",
            "Add the dependency org.xerial.snappy:snappy-java",
            "Add the dependency com.github.luben:zstd-jni",
            "Add the dependency org.tukaani:xz");
    assertThat(process.waitFor()).isZero();
  }
}
