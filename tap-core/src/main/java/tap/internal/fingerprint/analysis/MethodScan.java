package tap.internal.fingerprint.analysis;

import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Field;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import tap.internal.fingerprint.Hash;
import tap.internal.fingerprint.Undeclared.Kind;
import tap.internal.fingerprint.code.ClassCode;
import tap.internal.fingerprint.code.CodeDigest;
import tap.internal.fingerprint.code.DataFlow;
import tap.internal.fingerprint.code.Hierarchy;
import tap.internal.fingerprint.code.MethodCode;
import tap.internal.fingerprint.code.Names;
import tap.internal.fingerprint.code.Site;
import tap.internal.fingerprint.outside.JvmDefaults;
import tap.internal.fingerprint.values.Value;

/** Tells a {@link Reach} what each instruction of a reached method leads to. */
final class MethodScan {
  /** Calls that want a {@code Class} for its name or place, not its members. */
  private static final Set<String> NAME_ONLY =
      Names.of(
          "getLogger getLog getName getSimpleName getCanonicalName getPackage getPackageName"
              + " getClassLoader getResource getResourceAsStream desiredAssertionStatus name");

  /** The kinds of lambda that reached code makes, as {@link Value#lambdaKind} names them. */
  final Set<String> lambdasMade = new HashSet<>();

  private final Reach reach;

  MethodScan(Reach reach) {
    this.reach = reach;
  }

  void scan(Site site) {
    if (reach.program.isOwn(site.from())) {
      JvmDefaults.usedToPrint(site.descriptor()).forEach(reach.outside::count);
    }
    if (site.instruction instanceof MethodInsnNode) {
      call(site);
    } else if (site.instruction instanceof InvokeDynamicInsnNode dynamic) {
      dynamic(site, dynamic);
    } else if (site.instruction instanceof LdcInsnNode load) {
      constant(site, load.cst);
    } else if (site.opcode() == Opcodes.GETSTATIC || site.opcode() == Opcodes.PUTSTATIC) {
      staticAccess(site);
    } else if (site.opcode() == Opcodes.NEW
        || site.opcode() == Opcodes.CHECKCAST
        || site.opcode() == Opcodes.GETFIELD) {
      // A cast or a field is the only sign of an object that Tap or a library made.
      instantiate(site.owner(), site);
    }
  }

  /** Follows a lambda found in a value, as if its class had just made it. */
  void lambda(Value.Lambda lambda) {
    ClassCode host = reach.use(lambda.host());
    SerializedLambda form = lambda.form();
    if (host == null) {
      // Tap or a library wrote it.
      return;
    }
    Handle target =
        new Handle(
            form.getImplMethodKind(),
            form.getImplClass(),
            form.getImplMethodName(),
            form.getImplMethodSignature(),
            false);
    MethodCode body = Site.bodyOf(host, target);
    if (body.isNumbered()) {
      Hash digest = CodeDigest.ofLambda(reach.program, host.type, form);
      reach.addCode("code of " + body.label(), host.type, digest);
    } else if (target.getName().startsWith("lambda$")) {
      reach.unreadable(host.type);
    }
    reach.method(body);
  }

  private void dynamic(Site site, InvokeDynamicInsnNode dynamic) {
    if (site.lambda() != null) {
      String made = Type.getReturnType(dynamic.desc).getInternalName();
      lambdasMade.add(Value.lambdaKind(site.from().getName(), made.replace('/', '.')));
      instantiate(made, site);
      reach.method(site.lambda());
    } else if (!Names.startsWithAny(dynamic.bsm.getOwner(), Set.of("java/", "scala/"))) {
      String what = Names.label(dynamic.bsm.getOwner()) + "." + dynamic.bsm.getName();
      reach.parts.add(reach.undeclared(Kind.FOREIGN_CODE, what, site));
      reach.libraries.countAllCode();
    }
    for (Object argument : dynamic.bsmArgs) {
      if (argument instanceof String text) {
        constant(site, text);
      }
    }
  }

  private void constant(Site site, Object constant) {
    if (constant instanceof String text) {
      reach.lookups.text(text, site);
      reach.databases.text(text, site);
      if (JvmDefaults.formatsTime(text)) {
        reach.outside.count(JvmDefaults.ZONE);
      }
    } else if (constant instanceof Type named) {
      Type element = named.getSort() == Type.ARRAY ? named.getElementType() : named;
      boolean forItsName = true;
      for (DataFlow.Use use : site.uses()) {
        forItsName &= NAME_ONLY.contains(use.site().name());
      }
      Class<?> type =
          forItsName || element.getSort() != Type.OBJECT
              ? null
              : resolve(element.getInternalName(), site);
      if (type != null) {
        reach.reflection.mention(type);
      }
    }
  }

  private void call(Site call) {
    Class<?> type = call.owner().startsWith("[") ? null : resolve(call.owner(), call);
    if (type == null) {
      return;
    }
    String signature = call.name() + call.descriptor();
    if (reach.use(type) != null) {
      if (call.opcode() == Opcodes.INVOKEVIRTUAL || call.opcode() == Opcodes.INVOKEINTERFACE) {
        reach.virtualCall(type, signature);
      }
      if (reach.dispatch(type, signature)) {
        MethodCode target = reach.graph.declaredTarget(call);
        if (target != null && target.is(Opcodes.ACC_NATIVE)) {
          reach.parts.add(reach.undeclared(Kind.FOREIGN_CODE, call.what(), call));
        }
        return;
      }
    }
    Class<?> owner = reach.graph.unfollowedOwner(call);
    if (owner != null && !reach.program.isTap(owner)) {
      reach.use(owner);
      reach.outside.add(call, owner);
      reach.lookups.add(call, owner);
    }
  }

  private void staticAccess(Site access) {
    Class<?> type =
        access.name().startsWith(CodeDigest.SWITCH_MAP) ? null : resolve(access.owner(), access);
    if (type == null || reach.program.isTap(type)) {
      return;
    }
    if (!reach.program.isFollowed(type)) {
      reach.outside.add(access, type);
    } else if (access.name().equals("$assertionsDisabled") && reach.program.isOwn(type)) {
      reach.outside.countAssertions(type);
    }
    Field field = reach.program.isJdk(type) ? null : Hierarchy.field(type, access.name());
    if (field != null) {
      reach.statics.add(field, false);
    } else if (reach.use(type) != null) {
      reach.parts.add(reach.undeclared(Kind.UNREADABLE_VALUE, access.what(), access));
    }
  }

  private void instantiate(String name, Site site) {
    Class<?> type = name.startsWith("java/") || name.startsWith("[") ? null : resolve(name, site);
    if (type != null) {
      reach.instantiate(type);
    }
  }

  /** That a class is missing counts too: the code may catch the error. */
  private @Nullable Class<?> resolve(String name, Site site) {
    Class<?> type = reach.program.resolve(name, site.from());
    if (type == null) {
      reach.addCode("the missing class " + Names.label(name), site.from(), new Hash().add(name));
    }
    return type;
  }
}
