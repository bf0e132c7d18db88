package tap.internal.avro;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.apache.avro.reflect.AvroDefault;
import org.junit.jupiter.api.Test;
import tap.type.RecordType;

/** The short way must agree with Avro's schema text and with the general writer. */
class FlatCodecTest {
  record All(
      boolean a,
      int b,
      long c,
      float d,
      double e,
      String _f,
      Boolean g,
      Integer h,
      Long i,
      Float j,
      Double k2) {}

  static final class Pojo {
    String word;
    long count;
  }

  record Annotated(@AvroDefault("1") int level) {}

  record Timed(Instant at) {}

  record Respelled(int a$b) {}

  private static final RecordType<All> ALL = RecordType.of(All.class);

  @Test
  void theTextIsAvrosOwn() {
    RecordType<?> pair = RecordType.pair(RecordType.of(String.class), RecordType.of(Long.class));
    for (RecordType<?> type : List.of(ALL, RecordType.of(Pojo.class), pair)) {
      assertThat(FlatSchema.spell(type)).isEqualTo(type.schema().toString());
    }
  }

  @Test
  void otherTypesGoTheGeneralWay() {
    for (Class<?> other :
        List.<Class<?>>of(Annotated.class, Timed.class, Respelled.class, String.class)) {
      assertThat(FlatCodec.of(RecordType.of(other))).isNull();
    }
    assertThat(FlatCodec.of(ALL.nullable())).isNull();
  }

  @Test
  void theBytesAreTheGeneralWritersAndComeBack() throws IOException {
    FlatCodec flat = FlatCodec.of(ALL);
    for (All record :
        List.of(
            new All(
                true,
                Integer.MIN_VALUE,
                Long.MAX_VALUE,
                -0f,
                Double.NaN,
                "é😀",
                false,
                -1,
                Long.MIN_VALUE,
                1.5f,
                -2.5),
            new All(false, 0, 0, 0, 0, null, null, null, null, null, null))) {
      Output general = new Output(1);
      ValueWriters.of(ALL, ALL.schema()).write(record, general);
      Output direct = new Output(1);
      flat.write(record, direct);
      assertThat(direct.bytes.toByteArray()).isEqualTo(general.bytes.toByteArray());

      BlockInput in =
          new BlockInput(
              1, new TrustedClasses(ALL, new AvroOptions("null", 1, 1, List.of(), false)));
      in.reset(direct.bytes.array(), direct.bytes.size());
      assertThat(flat.read(in)).isEqualTo(record);
      assertThat(in.position()).isEqualTo(direct.bytes.size());
    }
  }
}
