package tap.internal.storage;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tap.spi.Storage;
import tap.spi.StorageProvider;

/** Finds the storage that holds a path. */
public final class Storages implements Serializable {
  private static final long serialVersionUID = 1L;

  private final TreeMap<String, String> properties;
  private final String defaultRoot;
  private final ArrayList<PendingFiles> pending = new ArrayList<>();
  private final transient @Nullable Storages inner;
  private final transient @Nullable UnaryOperator<Storage> decorator;
  private transient @Nullable Map<String, Storage> opened;

  private Storages(
      Map<String, String> properties,
      String defaultRoot,
      @Nullable Storages inner,
      @Nullable UnaryOperator<Storage> decorator) {
    this.properties = new TreeMap<>(properties);
    this.defaultRoot = defaultRoot;
    this.inner = inner;
    if (inner != null) {
      pending.addAll(inner.pending);
    }
    this.decorator = decorator;
  }

  /** Returns the storages of a run with no settings. */
  public static Storages standard() {
    return standard(Map.of());
  }

  /** Returns the storages of a run with these {@code -D} settings. */
  public static Storages standard(Map<String, String> properties) {
    return new Storages(properties, "", null, null);
  }

  /** Returns storages in which a path with no scheme belongs to Hadoop's default file system. */
  public static Storages ofCluster(Map<String, String> properties) {
    try {
      Optional<StorageProvider> provider = provider("");
      if (provider.isPresent()) {
        return withDefault(provider.get().defaultRoot(properties), properties);
      }
    } catch (NoClassDefFoundError | ServiceConfigurationError noHadoop) {
      // The engine names the dependency to add.
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
    return standard(properties);
  }

  /** Returns storages in which a path with no scheme belongs to the file system at {@code root}. */
  public static Storages withDefault(String root, Map<String, String> properties) {
    return new Storages(properties, PathNames.root(root), null, null);
  }

  /**
   * Returns storages that pass each of these through a decorator, which may also replace it. The
   * decorator stays in this process: a deserialized copy has none.
   */
  public Storages decorated(UnaryOperator<Storage> decorator) {
    return new Storages(properties, defaultRoot, this, decorator);
  }

  /** Returns storages that show a commit before it happens, in other processes too. */
  public Storages with(PendingFiles files) {
    Storages view = decorated(files::over);
    view.pending.add(files);
    return view;
  }

  /** Returns where the bytes of a file are now, which for a pending one is not yet its path. */
  public String current(String path) throws IOException {
    for (PendingFiles files : pending) {
      String staged = files.arriving().get(of(path).real(path));
      if (staged != null) {
        return staged;
      }
    }
    return path;
  }

  /** Returns these storages with all that another machine needs to open those opened so far. */
  public synchronized Storages forTasks() {
    Map<String, String> all = new TreeMap<>(inner == null ? Map.of() : inner.forTasks().properties);
    try {
      for (String root : opened == null ? Set.<String>of() : opened.keySet()) {
        if (inner == null && !isLocalRoot(root)) {
          all.putAll(provider(schemeOf(root)).orElseThrow().settingsForTasks());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
    all.putAll(properties);
    Storages complete = new Storages(all, defaultRoot, null, null);
    complete.pending.addAll(pending);
    return complete;
  }

  private static String schemeOf(String root) {
    return root.substring(0, root.indexOf(':')).toLowerCase(Locale.ROOT);
  }

  /** Returns whether a path is on this machine's own file system. */
  public boolean isLocal(String path) {
    return isLocalRoot(rootOf(path));
  }

  /**
   * Returns the storage that holds a path.
   *
   * @throws UncheckedIOException if its file system cannot be opened
   */
  public synchronized Storage of(String path) {
    if (opened == null) {
      opened = new HashMap<>();
    }
    String root = rootOf(path);
    Storage storage = opened.get(root);
    if (storage == null) {
      if (inner != null && decorator != null) {
        storage = decorator.apply(inner.of(path));
      } else {
        storage = open(root);
        for (PendingFiles files : pending) {
          storage = files.over(storage);
        }
      }
      opened.put(root, storage);
    }
    return storage;
  }

  private String rootOf(String path) {
    String root = PathNames.root(path);
    return root.isEmpty() ? defaultRoot : root;
  }

  private static boolean isLocalRoot(String root) {
    return root.isEmpty() || root.startsWith("file:");
  }

  private Storage open(String root) {
    if (isLocalRoot(root)) {
      return new LocalStorage();
    }
    try {
      return provider(schemeOf(root))
          .orElseThrow(() -> needsLibrary(root, null))
          .open(root, properties);
    } catch (NoClassDefFoundError | ServiceConfigurationError e) {
      IOException problem = needsLibrary(root, e);
      throw new UncheckedIOException(problem.getMessage(), problem);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** Returns the provider that names a scheme, or else the first that names none. */
  private static Optional<StorageProvider> provider(String scheme) {
    StorageProvider general = null;
    for (StorageProvider provider :
        ServiceLoader.load(StorageProvider.class, Storages.class.getClassLoader())) {
      if (provider.schemes().contains(scheme)) {
        return Optional.of(provider);
      }
      if (general == null && provider.schemes().isEmpty()) {
        general = provider;
      }
    }
    return Optional.ofNullable(general);
  }

  private static IOException needsLibrary(String root, @Nullable Throwable cause) {
    String library =
        root.startsWith("s3:")
            ? "Tap's S3 storage. Add the dependency tap:tap-s3."
            : "Hadoop's client. Add the dependency tap:tap-hadoop.";
    return new IOException("Paths on " + root + " need " + library, cause);
  }
}
