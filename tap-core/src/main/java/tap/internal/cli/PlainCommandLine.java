package tap.internal.cli;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a plain and correct command line without picocli, which takes longer to start than all the
 * rest of an up-to-date run. It declines anything else, errors included, and whatever it accepts it
 * reads exactly as {@link CommandLineParser} would.
 */
final class PlainCommandLine {
  private final Object app;
  private final List<PlainField> fields;
  private final Map<String, PlainField> options = new HashMap<>();
  private final Map<Integer, PlainField> positionals = new HashMap<>();
  private final Map<PlainField, Object> values = new HashMap<>();
  private final Arguments arguments = new Arguments();

  private PlainCommandLine(Object app) throws IOException {
    this.app = app;
    this.fields = PlainField.of(app.getClass());
    for (PlainField field : fields) {
      require(
          !field.names.isEmpty()
              || (field.index >= 0 && positionals.put(field.index, field) == null));
      for (String name : field.names) {
        require(name.startsWith("-") && !name.startsWith("-D") && options.put(name, field) == null);
      }
    }
    for (int index = 0; index < positionals.size(); index++) {
      require(positionals.containsKey(index));
    }
  }

  /** Fills the application's fields and returns the standard options; or changes nothing: null. */
  static @Nullable Arguments parse(Object app, String[] args) {
    try {
      return new PlainCommandLine(app).read(new ArrayDeque<>(List.of(args)));
    } catch (IllegalArgumentException | IOException | IllegalAccessException e) {
      return null;
    }
  }

  private Arguments read(Deque<String> rest) throws IllegalAccessException {
    int position = 0;
    while (!rest.isEmpty()) {
      String word = rest.poll();
      if (word.startsWith("-")) {
        option(word, rest);
      } else {
        give(positionals.get(position++), word);
      }
    }
    arguments.check();
    for (PlainField field : fields) {
      if (!values.containsKey(field) && field.defaultValue != null) {
        give(field, field.defaultValue);
      }
      require(values.containsKey(field) || !field.required);
    }
    for (Map.Entry<PlainField, Object> value : values.entrySet()) {
      value.getKey().set(app, value.getValue());
    }
    return arguments;
  }

  private void option(String word, Deque<String> rest) throws IllegalAccessException {
    if (word.startsWith("-D") && word.length() > 2 && word.charAt(2) != '=') {
      arguments.accept(StandardOption.SETTING, word.substring(2));
      return;
    }
    int equals = word.indexOf('=');
    String name = equals < 0 ? word : word.substring(0, equals);
    String attached = equals < 0 ? null : word.substring(equals + 1);
    PlainField own = options.get(name);
    if (own != null && own.isFlag()) {
      require(
          attached == null
              && own.defaultValue == null
              && own.get(app).equals(false)
              && values.put(own, true) == null);
    } else if (own != null) {
      give(own, value(attached, rest));
    } else {
      standard(name, attached, rest);
    }
  }

  private void standard(String name, @Nullable String attached, Deque<String> rest) {
    for (StandardOption option : StandardOption.values()) {
      if (option.flag.equals(name) && option != StandardOption.HELP) {
        boolean valued =
            option.needsValue() || (option == StandardOption.FORCE && attached != null);
        require(valued || attached == null);
        arguments.accept(option, valued ? value(attached, rest) : "");
        return;
      }
    }
    throw new IllegalArgumentException(name);
  }

  private static String value(@Nullable String attached, Deque<String> rest) {
    String value = attached != null ? attached : rest.isEmpty() ? "" : rest.poll();
    require(!value.isEmpty() && !value.startsWith("-"));
    return value;
  }

  private void give(@Nullable PlainField field, String text) {
    require(field != null && values.put(field, field.convert(text)) == null);
  }

  private static void require(boolean plain) {
    if (!plain) {
      throw new IllegalArgumentException("not a plain command line");
    }
  }
}
