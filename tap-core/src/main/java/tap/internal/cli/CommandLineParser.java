package tap.internal.cli;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;
import tap.internal.plan.UsageException;

/** Reads a command line with picocli: the application's own arguments, and the standard options. */
final class CommandLineParser {
  private final CommandLine commandLine;
  private final Map<StandardOption, OptionSpec> options = new EnumMap<>(StandardOption.class);

  private CommandLineParser(Object app, String name) {
    CommandSpec command = CommandSpec.forAnnotatedObjectLenient(app);
    if (command.name().equals(CommandSpec.DEFAULT_COMMAND_NAME)) {
      command.name(name);
    }
    command.usageMessage().abbreviateSynopsis(true).sortOptions(false).width(100);
    for (StandardOption option : StandardOption.values()) {
      // An application's own option of the same name wins.
      if (!command.optionsMap().containsKey(option.flag)) {
        OptionSpec spec = spec(option, !command.optionsMap().containsKey("-h"));
        options.put(option, spec);
        command.addOption(spec);
      }
    }
    commandLine = new CommandLine(command).setExpandAtFiles(false);
  }

  /**
   * Fills the application's annotated fields and returns the standard options. Prints the help if
   * that is asked for.
   *
   * @throws UsageException with what is wrong and the usage
   */
  static Arguments parse(Object app, String name, String[] args) {
    CommandLineParser parser = new CommandLineParser(app, name);
    try {
      return parser.arguments(parser.parseEitherWay(args));
    } catch (ParameterException e) {
      throw parser.wrongUsage(e);
    }
  }

  private static OptionSpec spec(StandardOption option, boolean shortHelpIsFree) {
    OptionSpec.Builder spec = OptionSpec.builder(option.flag).description(option.description);
    if (option == StandardOption.HELP) {
      spec.usageHelp(true)
          .names(shortHelpIsFree ? new String[] {"-h", "--help"} : new String[] {"--help"});
    } else if (option == StandardOption.FORCE) {
      // Names must be attached, or "--force IN OUT" would take IN for one.
      IParameterPreprocessor onlyAttached =
          (rest, command, arg, info) -> {
            if (" ".equals(info.get("separator"))) {
              rest.push("");
            }
            return false;
          };
      spec.type(String[].class)
          .arity("0..1")
          .paramLabel("NAME")
          .hideParamSyntax(false)
          .preprocessor(onlyAttached);
    } else if (option.needsValue()) {
      spec.type(String[].class).arity("1").paramLabel(option.label);
    } else {
      spec.type(boolean[].class).arity("0");
    }
    return spec.build();
  }

  /** Reads {@code --force NAME} as {@code --force=NAME} where the name would be left over. */
  private ParseResult parseEitherWay(String[] args) {
    try {
      return commandLine.parseArgs(args);
    } catch (UnmatchedArgumentException e) {
      List<String> joined = new ArrayList<>();
      for (int i = 0; i < args.length; i++) {
        boolean named =
            args[i].equals("--force") && i + 1 < args.length && !args[i + 1].startsWith("-");
        joined.add(named ? args[i] + "=" + args[++i] : args[i]);
      }
      if (e.isUnknownOption() || joined.size() == args.length) {
        throw e;
      }
      return commandLine.parseArgs(joined.toArray(String[]::new));
    }
  }

  private Arguments arguments(ParseResult parsed) {
    Arguments arguments = new Arguments();
    if (CommandLine.printHelpIfRequested(parsed)) {
      arguments.accept(StandardOption.HELP, "");
      return arguments;
    }
    options.forEach(
        (option, spec) -> {
          if (parsed.hasMatchedOption(spec)) {
            boolean flag = !option.needsValue() && option != StandardOption.FORCE;
            for (String value : flag ? List.of("") : spec.originalStringValues()) {
              arguments.accept(option, value);
            }
          }
        });
    arguments.check();
    return arguments;
  }

  private UsageException wrongUsage(ParameterException e) {
    StringBuilder message = new StringBuilder(e.getMessage()).append('\n');
    if (e instanceof UnmatchedArgumentException unmatched
        && !unmatched.getSuggestions().isEmpty()) {
      message
          .append("Did you mean ")
          .append(String.join(" or ", unmatched.getSuggestions()))
          .append("?\n");
    }
    String synopsis =
        commandLine
            .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
            .getHelp()
            .synopsis(0)
            .strip();
    return new UsageException(message + "Usage: " + synopsis + "\nAdd --help to see the options.");
  }
}
