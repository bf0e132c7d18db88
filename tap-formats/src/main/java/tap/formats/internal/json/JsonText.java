package tap.formats.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import tap.formats.internal.nested.NestedValue;
import tap.formats.internal.nested.NestedValue.Form;
import tap.formats.internal.nested.Nesting;
import tap.internal.format.BadValue;

/** Parses the text of one JSON value, with Jackson. */
public final class JsonText {
  /** Tap's own limits on size and depth apply, as their messages name the option to raise. */
  private static final JsonFactory JACKSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Integer.MAX_VALUE)
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private JsonText() {}

  public static NestedValue parse(String text, Nesting nesting) throws BadValue {
    try (JsonParser parser = JACKSON.createParser(text)) {
      if (parser.nextToken() == null) {
        throw new BadValue(text, "is not valid JSON: it has no value");
      }
      NestedValue value = value(parser, nesting, 1);
      if (parser.nextToken() != null) {
        throw new BadValue(text, "holds more than one JSON value. Put each on its own line");
      }
      return value;
    } catch (JsonProcessingException e) {
      throw new BadValue(text, "is not valid JSON: " + describe(e, text));
    } catch (IOException e) {
      throw new UncheckedIOException(e); // nothing but a string is read
    }
  }

  private static NestedValue value(JsonParser parser, Nesting nesting, int depth)
      throws IOException, BadValue {
    return switch (parser.currentToken()) {
      case START_ARRAY -> {
        nesting.check(depth);
        List<NestedValue> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          items.add(value(parser, nesting, depth + 1));
        }
        yield new NestedValue.Items(items, false);
      }
      case START_OBJECT -> {
        nesting.check(depth);
        List<NestedValue> keys = new ArrayList<>();
        List<NestedValue> values = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
          keys.add(new NestedValue.Scalar(Form.TEXT, parser.currentName()));
          parser.nextToken();
          values.add(value(parser, nesting, depth + 1));
        }
        yield new NestedValue.Entries(keys, values);
      }
      case VALUE_NULL -> NestedValue.NULL;
      case VALUE_TRUE, VALUE_FALSE -> new NestedValue.Scalar(Form.BOOLEAN, parser.getText());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
          new NestedValue.Scalar(Form.NUMBER, parser.getText());
      default -> new NestedValue.Scalar(Form.TEXT, parser.getText());
    };
  }

  /** Jackson's words, without its advice on settings that a user of Tap cannot reach. */
  private static String describe(JsonProcessingException e, String text) {
    String message = e.getOriginalMessage();
    if (e instanceof JsonEOFException || message.startsWith("Unexpected end-of-input")) {
      return "the value is cut off. In a file of JSON lines, each value must be on one line";
    }
    if (message.contains("comment")) {
      return "JSON has no comments";
    }
    int at =
        e.getLocation() == null
            ? 0
            : (int) Math.min(e.getLocation().getCharOffset(), text.length());
    if (text.substring(Math.max(0, at - 40), Math.min(text.length(), at + 1))
        .matches("(?s).*,\\s*[}\\]].?")) {
      return "a comma follows the last item, near character " + at;
    }
    return message.replaceFirst("(?s)(: enable `| \\(for \\w+ starting at| \\(start marker).*", "")
        + ", near character "
        + (at + 1);
  }
}
