package tap.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import clojure.java.api.Clojure;
import clojure.lang.BigInt;
import clojure.lang.Keyword;
import clojure.lang.Namespace;
import clojure.lang.RT;
import clojure.lang.Ratio;
import clojure.lang.Symbol;
import clojure.lang.Var;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A loaded Clojure var. The only class that needs Clojure on the class path. */
final class ClojureVar {
  private final Var var;

  ClojureVar(String namespace, String name) {
    Symbol space = (Symbol) Clojure.var("clojure.core", "symbol").invoke(namespace);
    // Clojure's require is not safe for tasks that start together.
    synchronized (ClojureVar.class) {
      try {
        if (Namespace.find(space) == null || source(namespace) != null) {
          Clojure.var("clojure.core", "require").invoke(space);
        }
      } catch (Exception e) {
        throw new IllegalArgumentException("its namespace cannot be loaded: " + e, e);
      }
    }
    Var found = Var.find(Symbol.intern(namespace, name));
    if (found == null || !found.isBound() || found.isMacro()) {
      throw new IllegalArgumentException(namespace + " has no function named " + name);
    }
    var = found;
  }

  void checkArity(int arguments) {
    if (var.meta().valAt(Keyword.intern("arglists")) instanceof Collection<?> forms) {
      for (Object form : forms) {
        List<?> parameters = (List<?>) form;
        int rest = parameters.indexOf(Symbol.intern("&"));
        if (rest < 0 ? arguments == parameters.size() : arguments >= rest) {
          return;
        }
      }
      throw new IllegalArgumentException("it takes " + RT.printString(forms));
    }
  }

  @Nullable Object value(List<?> arguments) {
    return plain(var.applyTo(RT.seq(arguments)));
  }

  Stream<?> rows(List<?> arguments) {
    return RT.seq(var.applyTo(RT.seq(arguments))) instanceof Collection<?> rows
        ? rows.stream().map(ClojureVar::plain)
        : Stream.empty();
  }

  /** Clojure's own kinds of value, as ones that Tap can store. */
  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof BigInt whole) {
      return whole.bipart == null ? (Object) whole.lpart : whole.bipart;
    } else if (value instanceof Ratio ratio) {
      return ratio.doubleValue();
    } else if (value instanceof Keyword || value instanceof Symbol) {
      return value.toString();
    } else if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
      map.forEach((key, each) -> copy.put(plain(key), plain(each)));
      return copy;
    } else if (value instanceof Collection<?> elements) {
      Collection<@Nullable Object> copy =
          value instanceof Set<?> ? new LinkedHashSet<>() : new ArrayList<>();
      elements.forEach(element -> copy.add(plain(element)));
      return copy;
    }
    return value;
  }

  /**
   * A digest of the source of the var's namespace and of the namespaces that it mentions. It is
   * different each time if a source cannot be found.
   */
  String sourceDigest() {
    Map<String, String> sources = new TreeMap<>();
    gather(var.ns.name.getName(), sources);
    return UUID.nameUUIDFromBytes(sources.toString().getBytes(UTF_8)).toString();
  }

  private static void gather(String namespace, Map<String, String> sources) {
    String source = source(namespace);
    sources.put(namespace, source == null ? UUID.randomUUID().toString() : source);
    if (source == null || namespace.startsWith("clojure.")) {
      return;
    }
    for (Object loaded : (Collection<?>) Clojure.var("clojure.core", "loaded-libs").invoke()) {
      String other = loaded.toString();
      // In a prefix list, such as (:require (app text dates)), only the last part stands whole.
      String lastPart = other.substring(other.lastIndexOf('.') + 1);
      String prefix = other.substring(0, Math.max(0, other.lastIndexOf('.')));
      boolean mentioned = source.contains(prefix) && source.contains(lastPart);
      if (mentioned && !other.startsWith("clojure.") && !sources.containsKey(other)) {
        gather(other, sources);
      }
    }
  }

  private static @Nullable String source(String namespace) {
    String path = namespace.replace('-', '_').replace('.', '/');
    for (String extension : List.of(".clj", ".cljc")) {
      try (InputStream in = RT.baseLoader().getResourceAsStream(path + extension)) {
        if (in != null) {
          return new String(in.readAllBytes(), UTF_8);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return null;
  }
}
