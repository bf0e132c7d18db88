package tap.internal.fingerprint;

import java.io.IOException;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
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
import org.objectweb.asm.Handle;
import tap.internal.fingerprint.Ownership.Owner;

/** Digests an object graph by value, the same in every JVM. */
final class ValueWalk {
  private final Program program;
  private final boolean live;
  private final @Nullable UnaryOperator<Object> standIn;
  private final Value value = new Value();
  private final List<Node> nodes = new ArrayList<>();
  private final IdentityHashMap<Object, Node> seen = new IdentityHashMap<>();
  private final Deque<Object> pending = new ArrayDeque<>();
  private final Map<Class<?>, Layout> layouts = new HashMap<>();

  private ValueWalk(Program program, boolean live, @Nullable UnaryOperator<Object> standIn) {
    this.program = program;
    this.live = live;
    this.standIn = standIn;
  }

  /** For objects that tasks get by serialization, so that transient fields do not count. */
  static Value ofCaptured(Program program, Object root, @Nullable UnaryOperator<Object> standIn) {
    return new ValueWalk(program, false, standIn).walk(root);
  }

  /** For objects that tasks use as they are. */
  static Value ofLive(
      Program program, @Nullable Object root, @Nullable UnaryOperator<Object> standIn) {
    return new ValueWalk(program, true, standIn).walk(root);
  }

  private Value walk(@Nullable Object root) {
    Node top = new Node();
    nodes.add(top);
    add(top, root);
    value.isNull = root == null;
    for (Object next = pending.poll(); next != null; next = pending.poll()) {
      try {
        expand(Objects.requireNonNull(seen.get(next)), next);
      } catch (ReflectiveOperationException | IOException | RuntimeException | LinkageError e) {
        value.opaque.add(next.getClass().getName());
      }
    }
    value.hash.add(Node.digest(nodes));
    return value;
  }

  private void add(Node parent, @Nullable Object child) {
    if (child == null) {
      parent.own.add(0);
    } else if (!JdkValues.addScalar(child, parent.own)) {
      Node node = seen.get(child);
      if (node == null) {
        node = new Node();
        nodes.add(node);
        seen.put(child, node);
        pending.add(child);
      }
      parent.own.add(1);
      parent.add(node);
    }
  }

  private void addAll(Node parent, Iterable<?> children) {
    for (Object child : children) {
      add(parent, child);
    }
  }

  private void expand(Node node, Object object) throws ReflectiveOperationException, IOException {
    Class<?> type = object.getClass();
    Object substitute = standIn == null ? object : standIn.apply(object);
    if (substitute != object) {
      value.dependsOnStage = true;
      add(node, substitute);
    } else if (object instanceof Class<?> named) {
      value.classes.add(named);
      node.own.add("class").add(CodeDigest.ofName(program, named));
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

  private Layout layout(Class<?> type) {
    Layout layout = layouts.get(type);
    if (layout == null) {
      layout = new Layout(program, type, live);
      layouts.put(type, layout);
      value.dependsOnStage |= layout.owner == Owner.TAP;
      if (layout.owner != Owner.JDK && !layout.inert) {
        value.instances.add(type);
      }
    }
    return layout;
  }

  private void array(Node node, Object array) {
    node.own.add(CodeDigest.ofName(program, array.getClass())).add(Array.getLength(array));
    if (array instanceof byte[] bytes) {
      node.own.add(bytes);
    } else {
      for (int i = 0; i < Array.getLength(array); i++) {
        add(node, Array.get(array, i));
      }
    }
  }

  private void instance(Node node, Object object, Layout layout)
      throws ReflectiveOperationException, IOException {
    if (layout.inert) {
      value.needsBuilder = true;
      return;
    }
    node.own.add(layout.name);
    if (layout.owner == Owner.USER) {
      value.objects.add(object);
    }
    if (object instanceof Enum<?> constant) {
      node.own.add(constant.name());
    }
    if (layout.iterable) {
      contents(node, object);
    } else if (layout.owner == Owner.JDK) {
      List<?> state = JdkValues.stateOf(object, value);
      addAll(node, state == null ? serialParts(object) : state);
    } else {
      value.needsBuilder |= layout.owner == Owner.LIBRARY || layout.needsSerialForm;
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
      add(node, field.get(object));
    }
  }

  private void contents(Node node, Object container) {
    Node members = new Node();
    nodes.add(members);
    node.add(members);
    addAll(node, JdkValues.settingsOf(container));
    boolean ordered = JdkValues.hasStableOrder(container);
    if (!ordered) {
      members.ignoreOrder();
    }
    for (Object member :
        container instanceof Map<?, ?> map ? map.entrySet() : (Collection<?>) container) {
      Node holder = ordered ? members : new Node();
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

  private void lambda(Node node, Object lambda) throws ReflectiveOperationException, IOException {
    Class<?> type = lambda.getClass();
    value.instances.addAll(List.of(type.getInterfaces()));
    if (lambda instanceof Serializable) {
      serializedLambda(node, SerialForm.ofLambda(lambda), type);
      return;
    }
    String host = type.getName().substring(0, type.getName().indexOf("$$Lambda"));
    node.own.add(ClassCode.label(host));
    value.opaque.add("a lambda in " + ClassCode.label(host));
    Class<?> hostClass = Program.resolve(host, type);
    if (hostClass == null || program.ownerOf(hostClass) == Owner.USER) {
      value.opaqueLambdas.add(Value.lambdaKind(host, type.getInterfaces()[0].getName()));
    }
    for (Field field : type.getDeclaredFields()) {
      if (field.trySetAccessible()) {
        add(node, field.get(lambda));
      }
    }
  }

  private void serializedLambda(Node node, SerializedLambda lambda, Class<?> near)
      throws ClassNotFoundException {
    Class<?> host =
        Class.forName(lambda.getCapturingClass().replace('/', '.'), false, Program.loaderOf(near));
    Handle body =
        new Handle(
            lambda.getImplMethodKind(),
            lambda.getImplClass(),
            lambda.getImplMethodName(),
            lambda.getImplMethodSignature(),
            false);
    List<@Nullable Object> captured = new ArrayList<>();
    value.lambdas.add(new Value.Lambda(host, body, captured));
    node.own
        .add(lambda.getFunctionalInterfaceClass())
        .add(CodeDigest.ofCall(program, host, Instruction.of(body)));
    for (int i = 0; i < lambda.getCapturedArgCount(); i++) {
      captured.add(lambda.getCapturedArg(i));
      add(node, lambda.getCapturedArg(i));
    }
  }
}
