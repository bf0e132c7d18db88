package tap.format.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tap.format.avro.AvroBytes.AVRO;
import static tap.format.avro.AvroBytes.boundaries;
import static tap.format.avro.AvroBytes.file;
import static tap.format.avro.AvroBytes.read;
import static tap.format.avro.AvroBytes.schema;
import static tap.format.avro.AvroBytes.stockRead;
import static tap.format.avro.AvroBytes.stockWrite;
import static tap.format.avro.AvroBytes.write;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tap.format.FormatException;
import tap.format.ReadContext;
import tap.type.RecordType;
import tap.type.Samples;

/** Blocks, splits, codecs, damage and limits. */
class AvroContainerTest {
  private static final RecordType<String> TEXT = RecordType.of(String.class);
  private static final List<String> THREE = List.of("one", "two", "three");

  private static byte[] threeBlocks() throws IOException {
    return stockWrite(TEXT.schema(), THREE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "deflate", "snappy", "zstandard", "bzip2", "xz"})
  void eachCodecIsWrittenSplitAndJoined(String codec) throws IOException {
    AvroFormat format = AVRO.codec(codec);
    List<String> lines = IntStream.range(0, 9000).mapToObj(i -> "line number " + i).toList();
    byte[] bytes = write(format, TEXT, lines);
    assertThat(write(format, TEXT, lines)).isEqualTo(bytes);
    assertThat(read(AVRO, bytes, TEXT, bytes.length / 7, ReadContext.STRICT)).isEqualTo(lines);

    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    format.join(
        List.of(
            file(write(format, TEXT, THREE)), file(write(format, TEXT, List.of())), file(bytes)),
        joined,
        TEXT);
    assertThat(stockRead(joined.toByteArray()))
        .map(Object::toString)
        .isEqualTo(Stream.concat(THREE.stream(), lines.stream()).toList());
  }

  @Test
  void everySplitSizeGivesEachRecordOnce() throws IOException {
    byte[] bytes = threeBlocks();
    for (int split = 1; split <= bytes.length; split++) {
      assertThat(read(AVRO, bytes, TEXT, split, ReadContext.STRICT)).isEqualTo(THREE);
    }
  }

  @Test
  void aRecordThatHoldsTheSyncMarkerMakesNoFalseSplit() throws IOException {
    RecordType<byte[]> type = RecordType.of(byte[].class);
    byte[] inner = write(AVRO, type, List.of(new byte[] {1}));
    byte[] outer = write(AVRO, type, List.of(inner, inner));
    for (int split = 1; split <= outer.length; split++) {
      assertThat(read(AVRO, outer, type, split, ReadContext.STRICT)).containsExactly(inner, inner);
    }
  }

  @Test
  void aCutIsAnErrorUnlessItLeavesWholeBlocks() throws IOException {
    byte[] bytes = threeBlocks();
    List<Integer> whole = boundaries(bytes);
    for (int length = 0; length < bytes.length; length++) {
      byte[] cut = Arrays.copyOf(bytes, length);
      for (int split : new int[] {7, 1000}) {
        if (whole.contains(length)) {
          assertThat(read(AVRO, cut, TEXT, split, ReadContext.STRICT))
              .isEqualTo(THREE.subList(0, whole.indexOf(length)));
        } else {
          assertThatThrownBy(() -> read(AVRO, cut, TEXT, split, ReadContext.STRICT))
              .isInstanceOf(FormatException.class)
              .hasMessageContainingAll("data.avro", length == 0 ? "empty" : "truncated");
        }
      }
    }
  }

  @Test
  void anEmptyBlockDoesNotEndTheFile() throws IOException {
    byte[] bytes = threeBlocks();
    int at = boundaries(bytes).get(1);
    byte[] padded =
        ByteBuffer.allocate(bytes.length + 18)
            .put(bytes, 0, at)
            .putShort((short) 0)
            .put(bytes, at - 16, bytes.length - at + 16)
            .array();
    assertThat(read(padded, TEXT)).isEqualTo(THREE);
  }

  @Test
  void aDamagedMarkerOrCountIsAnErrorInAnySplit() throws IOException {
    int boundary = boundaries(threeBlocks()).get(1);
    for (int at : new int[] {boundary - 1, boundary}) {
      byte[] bytes = threeBlocks();
      bytes[at] = 0;
      for (int split = 1; split < bytes.length; split += 5) {
        int size = split;
        assertThatThrownBy(() -> read(AVRO, bytes, TEXT, size, ReadContext.STRICT))
            .hasMessageContaining("damaged");
      }
    }
  }

  @Test
  void randomDamageGivesOnlyClearErrors() throws IOException {
    RecordType<Object> type = RecordType.of(Samples.Everything.class).nullable().erased();
    Random random = new Random(8);
    int refused = 0;
    for (String codec : List.of("null", "deflate", "snappy")) {
      byte[] clean =
          write(AVRO.codec(codec), type, new Samples(8, false).many(Samples.Everything.class, 8));
      int header = boundaries(clean).get(0);
      for (int round = 0; round < 100; round++) {
        byte[] bytes = clean.clone();
        bytes[round % 5 == 0 ? random.nextInt(header) : random.nextInt(header, bytes.length)] =
            (byte) random.nextInt();
        try {
          assertThat(read(bytes, type)).hasSize(8);
        } catch (FormatException e) {
          assertThat(e).hasMessageStartingWith("data.avro");
          refused++;
        }
      }
    }
    assertThat(refused).isGreaterThan(150);
  }

  @Test
  void anotherFormatIsToldHowToNameItself() {
    assertThatThrownBy(() -> read("a,b\n1,2\n".getBytes(UTF_8), TEXT))
        .hasMessageContainingAll("data.avro", "not an Avro file", "pipe.format(", ".csv");
    assertThatThrownBy(() -> AVRO.codec("zip")).hasMessageContaining("zstandard");
  }

  record Link(Link next) {}

  @Test
  void limitsAreRefusedOnBothSidesAndCanBeRaised() throws IOException {
    RecordType<Link> links = RecordType.of(Link.class);
    List<Link> deep = Stream.iterate(new Link(null), Link::new).skip(510).limit(1).toList();
    assertThatThrownBy(() -> write(AVRO, links, deep))
        .hasMessageContainingAll("more than 500 deep", "maxDepth");
    byte[] nested = write(AVRO.maxDepth(600), links, deep);
    assertThatThrownBy(() -> read(nested, links)).hasMessageContainingAll("data.avro", "maxDepth");
    assertThat(read(AVRO.maxDepth(600), nested, links, 1 << 20, ReadContext.STRICT)).hasSize(1);

    AvroFormat small = AVRO.maxRecordBytes(1000);
    List<String> large = List.of("x".repeat(3 << 20));
    assertThatThrownBy(() -> write(small, TEXT, large)).hasMessageContaining("maxRecordBytes");
    for (String codec : List.of("null", "deflate", "snappy")) {
      byte[] bytes = write(AVRO.codec(codec), TEXT, large);
      assertThatThrownBy(() -> read(small, bytes, TEXT, 1 << 30, ReadContext.STRICT))
          .hasMessageContaining("maxRecordBytes");
      assertThat(read(bytes, TEXT)).isEqualTo(large);
    }
  }

  @Test
  void aFewBytesCannotClaimBillionsOfItems() throws IOException {
    byte[] bytes =
        stockWrite(
            schema("{'type':'array','items':'null'}"), List.of(Collections.nCopies(1 << 21, null)));
    assertThatThrownBy(() -> read(bytes, Object.class))
        .hasMessageContaining("claims 2097152 items");
  }
}
