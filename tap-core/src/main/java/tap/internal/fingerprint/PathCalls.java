package tap.internal.fingerprint;

import static tap.internal.fingerprint.PathText.UNKNOWN;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import tap.internal.fingerprint.PathFlow.Site;

/** What the calls that build and carry paths give, for a {@link PathFlow}. */
final class PathCalls {
  /** These give their first argument in another form, or some of its members. */
  private static final Set<String> CARRYING =
      Names.of(
          "toPath toFile toString toUri toURI toAbsolutePath normalize toRealPath getPath"
              + " getAbsolutePath getAbsoluteFile getCanonicalPath getCanonicalFile valueOf"
              + " requireNonNull iterator next get getValue values entrySet stream sorted filter"
              + " distinct limit skip toList toArray collect findFirst orElseThrow asList copyOf"
              + " ofNullable intValue");

  /** These give one of their arguments. */
  private static final Set<String> CHOOSING = Names.of("of orElse requireNonNullElse");

  /** These give each member of their receiver to a lambda. */
  private static final Set<String> VISITING =
      Names.of("forEach forEachOrdered map flatMap filter peek anyMatch ifPresent mapToLong");

  private static final Set<String> LISTING =
      Names.of("list walk find newDirectoryStream listFiles");

  private final PathFlow flow;
  private final Map<String, List<String>> parameters;

  PathCalls(PathFlow flow, Map<String, List<String>> parameters) {
    this.flow = flow;
    this.parameters = parameters;
  }

  Set<String> result(Site site) {
    Instruction call = site.instruction();
    boolean aggregateSetup =
        site.method.name.equals("setup") && call.owner.equals("java/util/function/Function");
    if (call.owner.equals("tap/TapContext") || aggregateSetup) {
      return switch (call.name) {
        case "get", "apply" -> parameter(flow.passed(site, 1));
        case "inputPath" -> Set.of(PathText.INPUT);
        default -> UNKNOWN;
      };
    }
    Set<String> texts =
        switch (call.owner) {
          case "java/io/File", "java/nio/file/Path", "java/nio/file/Paths", "java/nio/file/Files" ->
              ofPathCall(site, call);
          case "java/lang/String", "java/lang/StringBuilder" -> ofTextCall(site, call);
          default -> null;
        };
    if (texts != null) {
      return texts;
    } else if (!call.owner.startsWith("java/") || call.owner.startsWith("java/util/function/")) {
      return flow.returned(call, site.method);
    } else if (call.name.equals("map")) {
      return mapped(site);
    }
    List<Set<String>> all = new ArrayList<>();
    int count = flow.trace(site.method).argumentSlots(site.index).size();
    int carried = CHOOSING.contains(call.name) ? count : CARRYING.contains(call.name) ? 1 : 0;
    for (int i = 0; i < Math.min(carried, count); i++) {
      all.add(flow.passed(site, i));
    }
    return all.isEmpty() ? UNKNOWN : PathText.union(all);
  }

  private Set<String> parameter(Set<String> keys) {
    List<Set<String>> all = new ArrayList<>();
    for (String key : keys) {
      all.add(PathText.isOpen(key) ? UNKNOWN : PathText.of(parameters.get(key)));
    }
    return PathText.union(all);
  }

  private @Nullable Set<String> ofPathCall(Site site, Instruction call) {
    int count = flow.trace(site.method).argumentSlots(site.index).size();
    if (LISTING.contains(call.name)) {
      boolean namesOnly = call.descriptor.endsWith("String;");
      return namesOnly ? UNKNOWN : PathText.join(flow.passed(site, 0), UNKNOWN);
    }
    return switch (call.name) {
      case "<init>" ->
          count == 2
              ? flow.passed(site, 1)
              : PathText.join(flow.passed(site, 1), flow.passed(site, 2));
      case "of", "get" -> {
        Set<String> path = flow.passed(site, 0);
        for (Set<String> name : count == 1 ? List.<Set<String>>of() : varargs(site)) {
          path = PathText.join(path, name);
        }
        yield path;
      }
      case "resolve" -> PathText.resolve(flow.passed(site, 0), flow.passed(site, 1));
      case "resolveSibling" ->
          PathText.resolve(PathText.parents(flow.passed(site, 0)), flow.passed(site, 1));
      case "getParent", "getParentFile" -> PathText.parents(flow.passed(site, 0));
      default -> null;
    };
  }

  private @Nullable Set<String> ofTextCall(Site site, Instruction call) {
    boolean builder = call.owner.endsWith("Builder");
    if (builder && !call.name.equals("<init>") && !isChained(site)) {
      return UNKNOWN;
    }
    return switch (call.name) {
      case "<init>" ->
          call.descriptor.equals("(Ljava/lang/String;)V")
              ? flow.passed(site, 1)
              : call.descriptor.equals("()V") ? Set.of("") : UNKNOWN;
      case "concat", "append" -> PathText.concat(flow.passed(site, 0), flow.passed(site, 1));
      case "trim", "strip" -> PathText.exactly(flow.passed(site, 0), String::strip);
      case "split" -> split(flow.passed(site, 0), flow.passed(site, 1));
      case "format", "formatted" -> {
        List<Set<String>> all = new ArrayList<>();
        for (String pattern : flow.passed(site, call.descriptor.contains("Locale") ? 1 : 0)) {
          String plain = pattern.replaceFirst("(?s)%(?![sd]).*", PathText.ANY);
          all.add(PathText.fill(plain, "%[sd]", varargs(site)));
        }
        yield PathText.union(all);
      }
      default -> null;
    };
  }

  /** A builder that is held in a variable may have been added to elsewhere. */
  private boolean isChained(Site site) {
    Site giver = onlyGiver(site, 0);
    return giver != null && giver.instruction().owner.equals("java/lang/StringBuilder");
  }

  private static Set<String> split(Set<String> texts, Set<String> separators) {
    Set<String> all = new TreeSet<>();
    for (String text : texts) {
      for (String separator : separators) {
        try {
          boolean open = PathText.isOpen(text) || PathText.isOpen(separator);
          all.addAll(open ? UNKNOWN : List.of(text.split(separator, 0)));
        } catch (PatternSyntaxException e) {
          return UNKNOWN;
        }
      }
    }
    return all;
  }

  private List<Set<String>> varargs(Site call) {
    Site array = onlyGiver(call, flow.trace(call.method).argumentSlots(call.index).size() - 1);
    return array != null && array.instruction().opcode == Opcodes.ANEWARRAY
        ? flow.elements(array)
        : List.of(UNKNOWN);
  }

  private @Nullable Site onlyGiver(Site call, int position) {
    Backtrace trace = flow.trace(call.method);
    List<Integer> givers = trace.givers(call.index, trace.argumentSlots(call.index).get(position));
    return givers.size() == 1 && givers.get(0) != Backtrace.ENTRY
        ? new Site(call.method, givers.get(0))
        : null;
  }

  /** The result of a stream's or optional's {@code map}. */
  private Set<String> mapped(Site site) {
    boolean oneFunction = flow.trace(site.method).argumentSlots(site.index).size() == 2;
    Site function = oneFunction ? onlyGiver(site, 1) : null;
    Instruction body = function == null ? null : PathFlow.bodyOf(function.instruction());
    if (function == null || body == null) {
      return UNKNOWN;
    } else if (!body.owner.startsWith("java/")) {
      return flow.returned(body, site.method);
    }
    boolean makesPath = body.owner.equals("java/io/File") && body.name.equals("<init>");
    return makesPath || CARRYING.contains(body.name) ? flow.passed(function, 0) : UNKNOWN;
  }

  /** What the JDK passes to the lambda made at a site, after the values that it captures. */
  Set<String> givenToLambda(Site lambda, int position) {
    Site taker = new Site(lambda.method, lambda.method.stack().consumerOf(lambda.index));
    Instruction call = taker.instruction();
    if (position > 0
        || !call.isCall()
        || call.opcode == Opcodes.INVOKESTATIC
        || !call.owner.startsWith("java/")) {
      return UNKNOWN;
    } else if (call.name.equals("computeIfAbsent")) {
      return flow.passed(taker, 1);
    }
    boolean visits = VISITING.contains(call.name) && !call.owner.endsWith("Map");
    return visits ? flow.passed(taker, 0) : UNKNOWN;
  }

  /** The result of {@code +} on strings, as javac compiles it by default. */
  Set<String> concatenation(Site site) {
    List<Object> constants = site.instruction().constants;
    if (constants.size() != 2
        || !(constants.get(0) instanceof Handle bootstrap)
        || !bootstrap.getName().equals("makeConcatWithConstants")) {
      return UNKNOWN;
    }
    List<Set<String>> arguments = new ArrayList<>();
    for (int slot : flow.trace(site.method).argumentSlots(site.index)) {
      arguments.add(flow.onStack(site, slot));
    }
    return PathText.fill(constants.get(1).toString(), "\1", arguments);
  }
}
