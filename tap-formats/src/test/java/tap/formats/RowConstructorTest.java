package tap.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import tap.format.Rejected;
import tap.formats.internal.delimited.RowConstructor;
import tap.type.RecordType;

/** Files long enough for their rows to be built by one composed handle. */
class RowConstructorTest {
  static class Base {
    private long id;
  }

  static final class Item extends Base {
    private String name = "unset";
    int count;
    double price;
    Long stock;

    @Override
    public String toString() {
      return name + "," + ((Base) this).id + "," + count + "," + price + "," + stock;
    }
  }

  record Line(long id, String name, int count, double price, Long stock) {
    @Override
    public String toString() {
      return name + "," + id + "," + count + "," + price + "," + stock;
    }
  }

  @Test
  void lateRowsAreReadAndRejectedAsEarlyOnesAre() throws IOException {
    List<String> rows = new ArrayList<>();
    for (int i = 0; i < 5_100; i++) {
      rows.add(
          (i % 3 == 0 ? null : "n" + i)
              + ","
              + i
              + ","
              + -i
              + ","
              + i / 4.0
              + ","
              + (i % 2 == 0 ? null : "7"));
    }
    String text =
        "name,id,count,price,stock\n"
            + String.join("\n", rows).replace("null", "")
            + "\nx,1,,2,3\n";
    for (Class<?> javaClass : List.<Class<?>>of(Item.class, Line.class)) {
      RecordType<?> type = RecordType.of(javaClass);
      assertThat(
              RowConstructor.of(
                  type, List.of(1, 0, 2, 3, 4), List.of(true, false, true, false, true)))
          .isNotNull();
      InMemory.Recording run = new InMemory.Recording();
      List<Object> records =
          InMemory.read(
              new CsvFormat(), InMemory.file(text), type.erased(), Integer.MAX_VALUE, run);
      assertThat(records.stream().map(Object::toString).toList()).isEqualTo(rows);
      assertThat(run.rejects).map(Rejected::position).containsExactly("line 5102");
      assertThat(run.rejects.get(0).reason()).contains("field count");
    }
  }
}
