package tap.examples;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tap.BaseMapper;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapContext;
import tap.format.Format;
import tap.format.text.TextFormat;
import tap.formats.DelimitedFormat;
import tap.formats.JsonLinesFormat;
import tap.type.Kind;
import tap.type.RecordType;

/** Copies records from any format to any other, in order. */
@Command(name = "convert", description = "Copies records from any format to any other.")
public final class Convert extends AnyFileApp {
  @Parameters(index = "0", paramLabel = "IN", description = "A file, folder or glob.")
  String in = "";

  @Parameters(
      index = "1",
      paramLabel = "OUT",
      description = "A file with a format's extension, or a folder.")
  String out = "";

  @Option(
      names = "--out-format",
      paramLabel = "EXT",
      description = "The format of a folder, in place of avro.")
  @Nullable String outFormat;

  @Override
  protected void define(Tap tap) {
    Format format = outFormat == null ? formatOf(out) : requireFormat(outFormat);
    Pipe<Object> input = format instanceof TextFormat ? typedInput(in) : input(in);
    Phase phase = new Phase().named("convert").reads(input);
    Pipe<?> output = new Pipe<>(out);
    if (format instanceof TextFormat && input.type().kind() != Kind.STRING) {
      RecordType<Object> type = input.type();
      // A line has no fields: it gets a record's only text, or else the record as JSON.
      if (type.fields().size() == 1 && type.fields().get(0).type().kind() == Kind.STRING) {
        phase.map(new OnlyField(type));
        output = Pipe.of(RecordType.of(String.class).nullable()).at(out);
      } else {
        format = new JsonLinesFormat();
      }
    } else if (format instanceof DelimitedFormat table) {
      DelimitedFormat alike = withoutHeader ? table.withoutHeader() : table;
      format = raw ? alike.raw() : alike;
    }
    if (format != null) {
      output.format(format);
    }
    phase.writes(output);
    tap.produces(output);
  }

  private static final class OnlyField extends BaseMapper<Object, String> {
    private static final long serialVersionUID = 1;
    private final RecordType<?> type;

    OnlyField(RecordType<?> type) {
      this.type = type;
    }

    @Override
    @SuppressWarnings("NullAway") // the text format refuses a null with its own message
    public void map(Object record, TapContext<String> context) {
      context.write((String) type.fields().get(0).get(record));
    }
  }

  /** Runs the example. */
  public static void main(String[] args) {
    new Convert().runAndExit(args);
  }
}
