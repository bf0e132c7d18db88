package tap.formats.internal.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.ExtensionRegistry;
import com.google.protobuf.Message;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The proto2 extensions that are parsed as such, and not left as unknown fields: those in the
 * {@code .proto} files of the record types and in what these import, and any that a written message
 * had.
 */
final class KnownExtensions {
  private static final Set<FileDescriptor> FILES = new HashSet<>();
  private static final Set<FieldDescriptor> EXTENSIONS = new LinkedHashSet<>();

  /** Replaced and never changed, since a registry is not safe for threads. */
  private static volatile ExtensionRegistry registry = ExtensionRegistry.getEmptyRegistry();

  private KnownExtensions() {}

  static ExtensionRegistry registry() {
    return registry;
  }

  static void addThoseOf(Message message) {
    for (FieldDescriptor field : message.getAllFields().keySet()) {
      if (field.isExtension()
          && registry.findImmutableExtensionByNumber(field.getContainingType(), field.getNumber())
              == null) {
        addThoseOf(field.getFile());
      }
    }
  }

  static synchronized void addThoseOf(FileDescriptor file) {
    int before = EXTENSIONS.size();
    collect(file);
    if (EXTENSIONS.size() > before) {
      ExtensionRegistry larger = ExtensionRegistry.newInstance();
      for (FieldDescriptor extension : EXTENSIONS) {
        if (extension.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
          // getExtension turns such a message into its generated class.
          larger.add(extension, DynamicMessage.getDefaultInstance(extension.getMessageType()));
        } else {
          larger.add(extension);
        }
      }
      registry = larger;
    }
  }

  private static void collect(FileDescriptor file) {
    if (FILES.add(file)) {
      EXTENSIONS.addAll(file.getExtensions());
      file.getMessageTypes().forEach(KnownExtensions::collect);
      file.getDependencies().forEach(KnownExtensions::collect);
    }
  }

  private static void collect(Descriptor message) {
    EXTENSIONS.addAll(message.getExtensions());
    message.getNestedTypes().forEach(KnownExtensions::collect);
  }
}
