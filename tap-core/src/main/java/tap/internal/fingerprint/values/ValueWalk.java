package tap.internal.fingerprint.values;

import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tap.internal.fingerprint.Hash;
import tap.internal.fingerprint.Undeclared;
import tap.internal.fingerprint.Undeclared.Kind;
import tap.internal.fingerprint.code.CodeDigest;
import tap.internal.fingerprint.code.Names;
import tap.internal.fingerprint.code.Program;

/** Digests an object graph by value, the same in every JVM. */
public final class ValueWalk {
  private final Program program;
  private final boolean live;
  private final @Nullable UnaryOperator<Object> standIn;
  private final boolean stable;
  private final Value value = new Value();
  private final List<ValueNode> nodes = new ArrayList<>();
  private final IdentityHashMap<Object, ValueNode> seen = new IdentityHashMap<>();
  private final Deque<Object> pending = new ArrayDeque<>();
  private final Map<Class<?>, Layout> layouts = new HashMap<>();
  private final Map<Class<?>, Long> names = new HashMap<>();

  private ValueWalk(
      Program program, boolean live, @Nullable UnaryOperator<Object> standIn, boolean stable) {
    this.program = program;
    this.live = live;
    this.standIn = standIn;
    this.stable = stable;
  }

  /**
   * For objects that tasks get by serialization, so that transient fields do not count.
   *
   * @param stable whether lambdas and anonymous classes count by their code, which an edit
   *     elsewhere does not change, and not by their names, which takes no bytecode
   */
  public static Value ofCaptured(
      Program program, List<?> roots, @Nullable UnaryOperator<Object> standIn, boolean stable) {
    return new ValueWalk(program, false, standIn, stable).walk(new ArrayList<>(roots));
  }

  /** For objects that tasks use as they are. */
  public static Value ofLive(
      Program program,
      @Nullable Object root,
      @Nullable UnaryOperator<Object> standIn,
      boolean stable) {
    return new ValueWalk(program, true, standIn, stable).walk(root);
  }

  private Value walk(@Nullable Object root) {
    ValueNode top = new ValueNode();
    nodes.add(top);
    add(top, root);
    for (Object next = pending.poll(); next != null; next = pending.poll()) {
      try {
        expand(Objects.requireNonNull(seen.get(next)), next);
      } catch (ReflectiveOperationException | IOException | RuntimeException | LinkageError e) {
        value.opaque.add(next.getClass().getName());
      }
    }
    value.hash.add(ValueNode.digest(nodes));
    return value;
  }

  private void add(ValueNode parent, @Nullable Object child) {
    value.size++;
    if (child == null) {
      parent.own.add(0);
    } else if (!JdkValues.addScalar(child, parent.own)) {
      ValueNode node = seen.get(child);
      if (node == null) {
        node = new ValueNode();
        nodes.add(node);
        seen.put(child, node);
        pending.add(child);
      }
      parent.own.add(1);
      parent.add(node);
    }
  }

  private void addAll(ValueNode parent, Iterable<?> children) {
    for (Object child : children) {
      add(parent, child);
    }
  }

  private void expand(ValueNode node, Object object)
      throws ReflectiveOperationException, IOException {
    Class<?> type = object.getClass();
    Object substitute = standIn == null ? object : standIn.apply(object);
    if (substitute != object) {
      value.dependsOnStage = true;
      add(node, substitute);
    } else if (object instanceof Class<?> named) {
      value.classes.add(named);
      node.own.add("class").add(nameOf(named));
    } else if (type.isArray()) {
      array(node, object);
    } else if (type.isHidden() && type.getName().contains("$$Lambda")) {
      lambda(node, object);
    } else if (object instanceof SerializedLambda lambda) {
      serializedLambda(node, lambda, program.mainClass);
    } else if (object instanceof Proxy && Proxy.isProxyClass(type)) {
      addAll(node, List.of(type.getInterfaces()));
      add(node, Proxy.getInvocationHandler(object));
    } else {
      instance(node, object, layout(type));
    }
  }

  private long nameOf(Class<?> type) {
    Long name = names.get(type);
    if (name == null) {
      boolean numbered = Names.isNumbered(type.getName());
      value.hasNumberedCode |= numbered;
      Hash hash =
          numbered && stable ? CodeDigest.ofName(program, type) : new Hash().add(type.getName());
      name = hash.shortForm();
      names.put(type, name);
    }
    return name;
  }

  private Layout layout(Class<?> type) {
    Layout layout = layouts.get(type);
    if (layout == null) {
      layout = new Layout(program, type, live);
      layouts.put(type, layout);
      value.dependsOnStage |= program.isTap(type);
      value.needsBuilder |= layout.partial || layout.needsSerialForm;
      value.fillsItself |= program.library(type) != null && LibraryValues.isLazy(type);
      Kind kind = program.library(type) == null ? null : LibraryValues.reaches(type);
      if (kind != null) {
        value.undeclared.add(new Undeclared(kind, Names.label(type.getName()), ""));
      }
      if (!program.isJdk(type) && !layout.inert) {
        value.instances.add(layout.type);
      }
    }
    return layout;
  }

  private void array(ValueNode node, Object array) {
    node.own.add(nameOf(array.getClass())).add(Array.getLength(array));
    if (array instanceof byte[] bytes) {
      node.own.add(bytes);
    } else {
      for (int i = 0; i < Array.getLength(array); i++) {
        add(node, Array.get(array, i));
      }
    }
  }

  private void instance(ValueNode node, Object object, Layout layout)
      throws ReflectiveOperationException, IOException {
    if (object instanceof ClassLoader loader && program.isForeign(loader)) {
      node.own.add("a class loader");
      value.undeclared.add(new Undeclared(Kind.FOREIGN_CODE, "a class loader", ""));
    }
    if (layout.inert) {
      return;
    }
    node.own.add(nameOf(layout.type));
    if (program.isFollowed(layout.type)) {
      value.objects.add(object);
    }
    if (object instanceof Enum<?> constant) {
      node.own.add(constant.name());
    }
    if (layout.readAs != null) {
      add(node, LibraryValues.stateOf(object, layout.readAs, value));
    } else if (layout.iterable) {
      contents(node, object);
    } else if (program.isJdk(layout.type)) {
      List<?> state = JdkValues.stateOf(object, value);
      addAll(node, state == null ? serialParts(object) : state);
    } else {
      Object replacement = layout.replace(object);
      if (replacement == null || replacement.getClass() != object.getClass()) {
        add(node, replacement);
        return;
      }
      if (layout.needsSerialForm) {
        addAll(node, serialParts(object));
      }
    }
    for (Field field : layout.fields) {
      Object held = field.get(object);
      add(node, held);
      if ((held instanceof File || held instanceof Path || held instanceof URL)
          && program.library(field.getDeclaringClass()) != null) {
        value.locations.add(held.toString());
      }
    }
  }

  private void contents(ValueNode node, Object container) throws IOException {
    ValueNode members = new ValueNode();
    nodes.add(members);
    node.add(members);
    Object inner = JdkValues.unwrapped(container);
    addAll(
        node,
        inner == container || program.isJdk(inner.getClass())
            ? JdkValues.settingsOf(inner)
            : List.of(inner));
    boolean ordered = JdkValues.hasStableOrder(container);
    if (!ordered) {
      members.ignoreOrder();
    }
    for (Object member :
        container instanceof Map<?, ?> map ? map.entrySet() : (Collection<?>) container) {
      ValueNode holder = ordered ? members : new ValueNode();
      if (container instanceof Map && member instanceof Map.Entry<?, ?> entry) {
        add(holder, entry.getKey());
        add(holder, entry.getValue());
      } else {
        add(holder, member);
      }
      if (!ordered && holder.isLeaf()) {
        members.own.addUnordered(holder.own);
      } else if (!ordered) {
        nodes.add(holder);
        members.add(holder);
      }
    }
  }

  private List<?> serialParts(Object object) throws IOException {
    if (object instanceof Serializable) {
      return SerialForm.partsOf(object);
    }
    value.opaque.add(object.getClass().getName());
    return List.of();
  }

  private void lambda(ValueNode node, Object lambda)
      throws ReflectiveOperationException, IOException {
    Class<?> type = lambda.getClass();
    value.instances.addAll(List.of(type.getInterfaces()));
    if (lambda instanceof Serializable) {
      serializedLambda(node, SerialForm.ofLambda(lambda), type);
      return;
    }
    String host = type.getName().substring(0, type.getName().indexOf("$$Lambda"));
    node.own.add(Names.label(host));
    Class<?> hostClass = program.resolve(host, type);
    // Which of its own lambdas a library holds is taken to follow from the rest of its state.
    if (hostClass == null || program.library(hostClass) == null) {
      value.opaque.add("a lambda in " + Names.label(host));
    }
    if (hostClass == null || program.isFollowed(hostClass)) {
      value.opaqueLambdas.add(Value.lambdaKind(host, type.getInterfaces()[0].getName()));
    }
    for (Field field : type.getDeclaredFields()) {
      if (field.trySetAccessible()) {
        add(node, field.get(lambda));
      }
    }
  }

  private void serializedLambda(ValueNode node, SerializedLambda lambda, Class<?> near)
      throws ClassNotFoundException {
    Class<?> host =
        Class.forName(lambda.getCapturingClass().replace('/', '.'), false, Program.loaderOf(near));
    value.lambdas.add(new Value.Lambda(host, lambda));
    value.hasNumberedCode = true;
    node.own.add(lambda.getFunctionalInterfaceClass());
    if (stable) {
      node.own.add(CodeDigest.ofLambda(program, host, lambda));
    } else {
      node.own.add(lambda.getImplClass()).add(lambda.getImplMethodName());
      node.own.add(lambda.getImplMethodSignature());
    }
    for (int i = 0; i < lambda.getCapturedArgCount(); i++) {
      add(node, lambda.getCapturedArg(i));
    }
  }
}
