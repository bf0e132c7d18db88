package tap.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.internal.format.Compression;

class DecompressedFileTest {
  @Test
  void allMembersAreReadFromAStreamThatGivesOneByteAtATime() throws IOException {
    assertThat(content(gzip("a\nb\n", "", "c\n"))).isEqualTo("a\nb\nc\n");
  }

  @Test
  void aCutAnywhereButBetweenMembersIsAnError() throws IOException {
    byte[] whole = gzip("first member\n", "second member\n");
    int between = gzip("first member\n").length;
    for (int length = 0; length < whole.length; length++) {
      byte[] cut = Arrays.copyOf(whole, length);
      if (length != between) {
        assertThatThrownBy(() -> content(cut), "cut at %d", length)
            .isInstanceOf(FormatException.class)
            .hasMessageContainingAll("a.gz, byte ", "truncated");
      }
    }
  }

  @Test
  void changedContentIsAnError() throws IOException {
    byte[] whole = gzip("some text that is checked\n");
    for (int i = 10; i < whole.length; i++) {
      byte[] damaged = whole.clone();
      damaged[i] ^= 1;
      assertThatThrownBy(() -> content(damaged), "byte %d", i).isInstanceOf(FormatException.class);
    }
  }

  @Test
  void theContentCanBeReadAtAnyPosition() throws IOException {
    try (SeekableByteChannel channel =
        new DecompressedFile(Compression.GZIP, InputFile.of("a.gz", gzip("0123", "456789")))
            .channel()) {
      assertThat(channel.size()).isEqualTo(10);
      for (int position : new int[] {8, 2, 5}) {
        ByteBuffer one = ByteBuffer.allocateDirect(1);
        assertThat(channel.position(position).read(one)).isEqualTo(1);
        assertThat(one.get(0) - '0').isEqualTo(position);
      }
    }
  }

  @Test
  void theRowsBelowAHeaderAreReadWithoutUnpackingTheRestFirst() throws IOException {
    byte[] whole = gzip("head\nrow\n", "rest");
    InputFile cut =
        new DecompressedFile(
            Compression.GZIP, InputFile.of("a.gz", Arrays.copyOf(whole, whole.length - 1)));
    try (InputStream in = cut.open(5)) {
      assertThat(in.readNBytes(3)).asString(UTF_8).isEqualTo("row");
    }
  }

  @Test
  void zerosAfterTheLastMemberArePadding() throws IOException {
    byte[] whole = gzip("a\n", "b\n");
    assertThat(content(Arrays.copyOf(whole, whole.length + 700))).isEqualTo("a\nb\n");
  }

  @Test
  void everyCompressionReadsJoinedFilesAndRefusesCutOnes() throws IOException {
    for (Compression compression : EnumSet.complementOf(EnumSet.of(Compression.NONE))) {
      ByteArrayOutputStream joined = new ByteArrayOutputStream();
      for (int i = 0; i < 2; i++) {
        try (OutputStream out = compression.compress(joined)) {
          out.write("some text\n".getBytes(UTF_8));
        }
      }
      byte[] whole = joined.toByteArray();
      try (InputStream in = new DecompressedFile(compression, InputFile.of("a", whole)).open(5)) {
        assertThat(in).hasContent("text\nsome text\n");
      }
      for (int length = 1; length < whole.length; length++) {
        InputFile cut =
            new DecompressedFile(compression, InputFile.of("a", Arrays.copyOf(whole, length)));
        if (length != whole.length / 2) {
          assertThatThrownBy(cut::size, "%s cut at %d", compression, length)
              .hasMessageContaining("truncated");
        }
      }
    }
  }

  private static byte[] gzip(String... members) throws IOException {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    for (String member : members) {
      try (OutputStream out = new GZIPOutputStream(all)) {
        out.write(member.getBytes(UTF_8));
      }
    }
    return all.toByteArray();
  }

  private static String content(byte[] stored) throws IOException {
    InputFile slow =
        new InputFile() {
          @Override
          public String path() {
            return "a.gz";
          }

          @Override
          public long size() {
            return stored.length;
          }

          @Override
          public InputStream open(long offset) throws IOException {
            InputStream in = InputFile.of(path(), stored).open(offset);
            return new BulkInputStream(in) {
              @Override
              public int read(byte[] target, int from, int length) throws IOException {
                return in.read(target, from, Math.min(length, 1));
              }
            };
          }
        };
    try (InputStream in = new DecompressedFile(Compression.GZIP, slow).open(0)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
