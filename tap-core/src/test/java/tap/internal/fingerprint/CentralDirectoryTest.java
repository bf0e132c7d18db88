package tap.internal.fingerprint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CentralDirectoryTest {
  @TempDir Path folder;

  /** Past 65,535 entries a jar has another ending. */
  @ParameterizedTest
  @ValueSource(ints = {0, 50, 66_000})
  void sumsTheEntriesOfAJarWithALaunchScriptAndAComment(int count) throws IOException {
    Path jar = folder.resolve("a.jar");
    Map<String, Long> expected = new TreeMap<>();
    try (OutputStream file = new BufferedOutputStream(Files.newOutputStream(jar));
        ZipOutputStream zip = new ZipOutputStream(file)) {
      file.write("#!/bin/sh\n".getBytes(UTF_8));
      zip.setComment("a comment");
      zip.putNextEntry(new ZipEntry("é/"));
      for (int i = 0; i < count; i++) {
        String name = new String[] {"", "é/", "é/b/", "own/"}[i / 5 % 4] + i;
        ZipEntry entry = new ZipEntry(name + (i % 7 == 0 ? ".txt" : ".class"));
        byte[] bytes = name.getBytes(UTF_8);
        CRC32 crc = new CRC32();
        crc.update(bytes);
        entry.setMethod(ZipEntry.STORED);
        entry.setSize(bytes.length);
        entry.setCrc(crc.getValue());
        entry.setComment("c");
        zip.putNextEntry(entry);
        zip.write(bytes);
        long weight = Origin.weight((long) bytes.length << 32 | crc.getValue());
        expected.merge(group(entry.getName()), weight, Long::sum);
      }
    }

    Map<String, Long> actual = new TreeMap<>();
    for (Origin.Entry entry : new Origin(jar.toFile()).entries(name -> name.startsWith("own/"))) {
      actual.merge(group(entry.name()), entry.weight(), Long::sum);
    }
    assertThat(actual).isEqualTo(expected);
  }

  private static String group(String name) {
    return name.startsWith("own/") || name.endsWith(".txt")
        ? name
        : name.substring(0, name.lastIndexOf('/') + 1);
  }
}
