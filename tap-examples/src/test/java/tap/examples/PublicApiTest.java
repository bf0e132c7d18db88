package tap.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** The public API is what api.txt lists, so that no change to it goes unnoticed. */
class PublicApiTest {
  private static final Path LIST = Path.of("../api.txt");

  @Test
  void theListIsCurrent() throws IOException {
    List<String> lines = new ArrayList<>();
    new ClassFileImporter()
            .withImportOption(location -> !location.contains("/test-classes/"))
            .importPackages("tap")
            .stream()
            .filter(
                type -> !type.getName().matches("tap\\.(.*\\.)?(internal|examples|servers)\\..*"))
            .sorted(Comparator.comparing(JavaClass::getName))
            .map(JavaClass::reflect)
            .filter(PublicApiTest::isVisible)
            .forEach(type -> lines.addAll(describe(type)));
    if (Boolean.getBoolean("tap.api.update")) {
      Files.write(LIST, lines);
    }
    assertThat(LIST)
        .as("the public API. If the change is meant, run this test with -Dtap.api.update=true")
        .hasContent(String.join("\n", lines));
  }

  private static boolean isVisible(Class<?> type) {
    return isVisible(type.getModifiers())
        && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }

  private static List<String> describe(Class<?> type) {
    StringBuilder head = new StringBuilder(type.toGenericString().replace("public ", ""));
    List<Type> parents = new ArrayList<>(List.of(type.getGenericInterfaces()));
    if (!type.isInterface()
        && !type.isRecord()
        && !type.isEnum()
        && type.getSuperclass() != Object.class) {
      parents.add(0, type.getGenericSuperclass());
    }
    parents.forEach(parent -> head.append(" : ").append(simplify(parent.getTypeName())));
    Set<String> members = new TreeSet<>();
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      add(members, constructor, constructor.toGenericString());
    }
    for (Method method : type.getDeclaredMethods()) {
      if (!method.getName().matches("equals|hashCode|toString")) {
        add(members, method, method.toGenericString());
      }
    }
    for (Field field : type.getDeclaredFields()) {
      add(members, field, field.toGenericString());
    }
    List<String> lines = new ArrayList<>(List.of(head.toString().replaceAll("(non-)?sealed ", "")));
    lines.addAll(members);
    return lines;
  }

  private static void add(Set<String> members, Member member, String signature) {
    if (isVisible(member.getModifiers()) && !member.isSynthetic()) {
      String own = signature.replace(member.getDeclaringClass().getName() + ".", "");
      members.add("  " + simplify(own).replaceAll("public |synchronized ", ""));
    }
  }

  /** Leaves out packages, unless they are internal, which no signature should name. */
  private static String simplify(String signature) {
    return signature.replaceAll("(?<![\\w.])(?!tap\\.internal)([a-z][a-z0-9]*\\.)+(?=[A-Z])", "");
  }
}
