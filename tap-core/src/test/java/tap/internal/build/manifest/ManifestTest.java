package tap.internal.build.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ManifestTest {
  private static final List<FileState> FILES =
      List.of(
          new FileState("ä \"x\"\n😀.txt", 1, -2, 3, 4, "d1"),
          new FileState("z", 5, 6, 7, 8, FileState.TORN));
  private static final InputState INPUT =
      new InputState(InputState.Kind.FILES, "in", "/p/in", "/p/in", "f", FileSet.of(FILES));
  private static final Build BUILD =
      new Build(
          "id",
          "listings",
          9,
          "code",
          Map.of("code of A.f", "1"),
          Map.of("parameter k", "2"),
          Map.of("key", "3"),
          List.of(INPUT, InputState.of(InputState.Kind.VALUES, "values", "", "v")),
          List.of("c0", "c1"),
          new Tally(Map.of("half a pair \ud83d", Long.MIN_VALUE), 1, 2, 3, 4));
  private static final Manifest MANIFEST =
      new Manifest(BUILD, 1, "2026-12-30", "layout", FILES, List.of(BUILD));

  @Test
  void aManifestIsReadBackWithItsPathsMoved() throws IOException {
    Manifest read = ManifestReader.read(ManifestWriter.write(MANIFEST, "/p/out"), "m", "/q/r/out");
    assertThat(read)
        .usingRecursiveComparison()
        .ignoringFieldsMatchingRegexes(".*inputs")
        .isEqualTo(MANIFEST);
    InputState input = read.upstream().get(0).inputs().get(0);
    assertThat(input.moved()).isEqualTo("/q/r/in");
    assertThat(input.files().files()).isEqualTo(FILES);
    assertThat(read.build().inputs().get(1)).isEqualTo(BUILD.inputs().get(1));
  }

  @Test
  void everyCutAndEveryChangedByteIsNoticed() throws IOException {
    byte[] bytes = ManifestWriter.write(MANIFEST, "/p/out");
    for (int i = 0; i < bytes.length; i++) {
      byte[] flipped = bytes.clone();
      flipped[i] ^= 1;
      for (byte[] damaged : List.of(Arrays.copyOf(bytes, i), flipped, new byte[i])) {
        assertThatThrownBy(() -> ManifestReader.read(damaged, "m", "/p/out"), "byte %d", i)
            .isInstanceOfSatisfying(
                ManifestException.class, e -> assertThat(e.isNewer()).isFalse());
      }
    }
  }
}
