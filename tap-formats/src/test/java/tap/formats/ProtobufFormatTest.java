package tap.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tap.formats.InMemory.read;
import static tap.formats.InMemory.write;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.FeatureSet;
import com.google.protobuf.JavaFeaturesProto;
import com.google.protobuf.JavaFeaturesProto.JavaFeatures;
import com.google.protobuf.Message;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tap.BaseReducer;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapContext;
import tap.format.Format;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.Rejected;
import tap.format.avro.AvroFormat;
import tap.generated.OldVisit;
import tap.generated.Visit;
import tap.generated.Visitor;
import tap.type.RecordType;

class ProtobufFormatTest {
  private static final Format PROTOBUF = new ProtobufFormat();
  private static final RecordType<Visit> VISIT = RecordType.of(Visit.class);

  private static Visitor visitor(String name) {
    return Visitor.newBuilder().setName(name).build();
  }

  private static List<Visit> visits(int count) {
    Random random = new Random(count);
    List<Visit> visits = new ArrayList<>(List.of(Visit.getDefaultInstance()));
    while (visits.size() < count) {
      Visit.Builder visit =
          Visit.newBuilder()
              .setVisitor(visitor("é😀".repeat(random.nextInt(3))))
              .setCents(random.nextLong())
              .setSmall(random.nextInt())
              .setLarge(random.nextLong())
              .setDeviceValue(random.nextInt(3))
              .setToken(ByteString.copyFrom(new byte[] {(byte) random.nextInt()}))
              .addAllPages(Collections.nCopies(random.nextInt(3), "p".repeat(70)))
              .putFriends(random.nextInt(), visitor(""));
      switch (random.nextInt(3)) {
        case 0 -> visit.setScore(0).setLink("");
        case 1 -> visit.setEarlier(visits.get(random.nextInt(visits.size())));
        default -> {}
      }
      visits.add(visit.build());
    }
    return visits;
  }

  private static byte[] delimited(List<? extends Message> messages) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (Message message : messages) {
      message.writeDelimitedTo(out);
    }
    return out.toByteArray();
  }

  @Test
  void filesAreThoseOfTheLibrary() throws IOException {
    assertThat(write(PROTOBUF, VISIT, visits(100))).isEqualTo(delimited(visits(100)));
    assertThat(read(PROTOBUF, delimited(visits(100)), VISIT)).isEqualTo(visits(100));
  }

  @Test
  void aLargeFileIsCutBetweenMessages() throws IOException {
    byte[] bytes = delimited(visits(100));
    InputFile whole = InputFile.of("in", bytes);
    assertThat(PROTOBUF.cuts(whole, VISIT, 1)).hasSize(visits(100).size() - 1);
    InputFile truncated = InputFile.of("in", Arrays.copyOf(bytes, bytes.length - 1));
    for (int split : new int[] {1, 500}) {
      assertThat(read(PROTOBUF, whole, VISIT, split, ReadContext.STRICT)).isEqualTo(visits(100));
      assertThatThrownBy(() -> read(PROTOBUF, truncated, VISIT, split, ReadContext.STRICT))
          .hasMessageContainingAll("at byte", "truncated");
    }
  }

  @Test
  void messagesGoThroughOtherFormats() throws IOException {
    for (Format format : List.of(new AvroFormat(), new ParquetFormat(), new JsonLinesFormat())) {
      assertThat(read(format, write(format, VISIT, visits(100)), VISIT))
          .as("%s", format)
          .isEqualTo(visits(100));
    }
  }

  @Test
  void fieldsThatAnOlderClassDoesNotKnowAreKept() throws IOException {
    RecordType<OldVisit> type = RecordType.of(OldVisit.class);
    List<OldVisit> old = read(PROTOBUF, delimited(visits(20)), type);
    for (Format between : List.of(new AvroFormat(), new ParquetFormat())) {
      assertThat(
              read(
                  PROTOBUF,
                  write(PROTOBUF, type, read(between, write(between, type, old), type)),
                  VISIT))
          .isEqualTo(visits(20));
    }
  }

  static final class Keep extends BaseReducer<Visit, Visit> {
    @Override
    public void reduce(Iterable<Visit> in, TapContext<Visit> context) {
      in.forEach(context::write);
    }
  }

  @Test
  void messagesAreKeysAndValuesInAShuffle(@TempDir Path folder) throws IOException {
    List<Visit> visits = visits(200).subList(1, 200);
    Path input = Files.write(folder.resolve("in.pb"), delimited(visits));
    Pipe<Visit> output = Pipe.of(Visit.class).at(folder.resolve("out.pb").toString());
    new Phase()
        .reduce(Keep.class)
        .groupBy("visitor")
        .sortBy("large desc")
        .reads(Pipe.of(Visit.class).at(input.toString()))
        .writes(output);
    new Tap(getClass()).quiet(true).produces(output).run();
    List<Visit> sorted =
        visits.stream().sorted((a, b) -> Long.compareUnsigned(b.getLarge(), a.getLarge())).toList();
    assertThat(
            read(PROTOBUF, Files.readAllBytes(folder.resolve("out.pb")), VISIT).stream()
                .collect(Collectors.groupingBy(Visit::getVisitor)))
        .isEqualTo(sorted.stream().collect(Collectors.groupingBy(Visit::getVisitor)));
  }

  @Test
  void aCutIsAnErrorUnlessItLeavesWholeMessages() throws IOException {
    List<Visit> visits = visits(5);
    byte[] bytes = delimited(visits);
    int whole = 0;
    for (int length = 0; length < bytes.length; length++) {
      byte[] cut = Arrays.copyOf(bytes, length);
      if (length == delimited(visits.subList(0, whole)).length) {
        assertThat(read(PROTOBUF, cut, VISIT)).isEqualTo(visits.subList(0, whole++));
      } else {
        assertThatThrownBy(() -> read(PROTOBUF, cut, VISIT))
            .hasMessageContainingAll("in, message " + whole, "truncated");
      }
    }
  }

  @Test
  void aBadMessageCanBeRejected() throws IOException {
    byte[] bytes = {2, 10, 5, 0, 2, 8, 1};
    InMemory.Recording run = new InMemory.Recording();
    assertThat(read(PROTOBUF, InputFile.of("in", bytes), VISIT, 100, run))
        .containsExactly(Visit.getDefaultInstance());
    assertThat(run.rejects)
        .map(Rejected::position)
        .containsExactly("message 1 at byte 0", "message 3 at byte 4");
    assertThat(run.rejects.get(1).reason()).contains("field visitor has another type");
  }

  @Test
  void limitsHoldOnBothSides() throws IOException {
    List<Visit> deep =
        Stream.iterate(
                Visit.getDefaultInstance(), visit -> Visit.newBuilder().setEarlier(visit).build())
            .skip(101)
            .limit(1)
            .toList();
    assertThatThrownBy(() -> write(PROTOBUF, VISIT, deep)).hasMessageContaining("maxDepth");
    assertThatThrownBy(() -> read(PROTOBUF, delimited(deep), VISIT))
        .hasMessageContaining("maxDepth");
    assertThat(read(new ProtobufFormat().maxDepth(101), delimited(deep), VISIT)).isEqualTo(deep);
    assertThatThrownBy(() -> write(new ProtobufFormat().maxRecordBytes(9), VISIT, visits(2)))
        .hasMessageContaining("maxRecordBytes");
    assertThatThrownBy(() -> read(PROTOBUF, new byte[] {-1, -1, -1, -1, 7}, VISIT))
        .hasMessageContaining("maxRecordBytes");
  }

  @Test
  void whatProtobufCannotHoldIsRefused() {
    assertThatThrownBy(
            () ->
                write(
                    PROTOBUF,
                    VISIT,
                    List.of(Visit.newBuilder().setVisitor(visitor("\uD83D")).build())))
        .hasMessageContainingAll("field name", "surrogate");
    assertThatThrownBy(() -> PROTOBUF.check(RecordType.of(String.class)))
        .hasMessageContaining("generated message class");
    assertThatThrownBy(() -> read(new JsonLinesFormat(), "{\"small\": -1}", VISIT))
        .hasMessageContaining("unsigned");
    assertThatThrownBy(
            () -> read(new JsonLinesFormat(), "{\"link\": \"\", \"earlier\": {}}", VISIT))
        .hasMessageContaining("both link and earlier");
  }

  @Test
  void aProto2ExtensionIsStillOneAfterItsMessageWasTakenApart() throws IOException {
    JavaFeatures features = JavaFeatures.newBuilder().setLegacyClosedEnum(true).build();
    FeatureSet message =
        FeatureSet.newBuilder().setExtension(JavaFeaturesProto.java_, features).build();
    RecordType<FeatureSet> type = RecordType.of(FeatureSet.class);
    for (Format format : List.of(new AvroFormat(), new ProtobufFormat())) {
      FeatureSet back =
          InMemory.read(format, InMemory.write(format, type, List.of(message)), type).get(0);
      assertThat(back.hasExtension(JavaFeaturesProto.java_)).isTrue();
      assertThat(back.getExtension(JavaFeaturesProto.java_)).isEqualTo(features);
      assertThat(back).isEqualTo(message);
    }
  }
}
