package tap.examples;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/** The boundaries between packages, checked on the main classes of every module. */
class ArchitectureTest {
  private static final JavaClasses MAIN =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("/test-classes/"))
          .importPackages("tap");

  /** The classes of the root package that a program starts a run with. Only they call inward. */
  private static final String ENTRY_POINTS = "tap\\.(Tap|TapApp|Pipe|Phase|RunReport)(\\$.*)?";

  /** The implementations of record types and formats, which Tap's own libraries may use. */
  private static final String[] TYPES_AND_FORMATS = {
    "tap.internal.type..", "tap.internal.format..", "tap.internal.generics"
  };

  /** Internals use the vocabulary of the root package, so only its entry points are left out. */
  @Test
  void packagesFormNoCycle() {
    slices()
        .matching("(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(nameMatching(ENTRY_POINTS), alwaysTrue())
        // A type or a format and its implementation are one component.
        .ignoreDependency(
            resideInAnyPackage("tap.type..", "tap.format..", "tap.internal.type.."),
            resideInAnyPackage("tap.internal.type..", "tap.internal.format.."))
        .check(MAIN);
  }

  @Test
  void onlyTheEntryPointsCallInward() {
    noClasses()
        .that()
        .resideInAPackage("tap")
        .and()
        .haveNameNotMatching(ENTRY_POINTS)
        .should()
        .dependOnClassesThat(
            resideInAPackage("tap.internal..").and(resideOutsideOfPackages(TYPES_AND_FORMATS)))
        .check(MAIN);
  }

  @Test
  void typesAndFormatsDoNotKnowPipelines() {
    noClasses()
        .that()
        .resideInAnyPackage("tap.type..", "tap.format..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("tap")
        .check(MAIN);
  }

  @Test
  void librariesAndExamplesUseOnlyThePublicApi() {
    noClasses()
        .that()
        .resideInAnyPackage("tap.relational..", "tap.query..", "tap.examples..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("tap.internal..").and(resideOutsideOfPackages(TYPES_AND_FORMATS)))
        .check(MAIN);
  }

  /**
   * Parquet also shares Avro's encoding of odd values, and the codecs' buffers and generated code.
   */
  @Test
  void formatsUseOnlyTheInternalsThatAreMeantForThem() {
    noClasses()
        .that()
        .resideInAPackage("tap.formats..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("tap.internal..")
                .and(resideOutsideOfPackages(TYPES_AND_FORMATS))
                .and(resideOutsideOfPackages("tap.internal.avro", "tap.internal.codec..")))
        .check(MAIN);
  }

  @Test
  void connectorsUseNoInternals() {
    noClasses()
        .that()
        .resideInAnyPackage("tap.cassandra..", "tap.jdbc..", "tap.s3..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("tap.internal..")
        .check(MAIN);
  }

  @Test
  void theCoreKnowsNoOtherModuleAndNoSpark() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "tap",
            "tap.internal..",
            "tap.spi..",
            "tap.type..",
            "tap.format..",
            "tap.relational..",
            "tap.query..")
        .and()
        .resideOutsideOfPackage("tap.internal.spark..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "tap.internal.spark..",
            "tap.formats..",
            "tap.cassandra..",
            "tap.jdbc..",
            "tap.s3..",
            "software.amazon..",
            "org.apache.spark..")
        .check(MAIN);
  }

  @Test
  void planningKnowsNothingOfWhatComesAfterIt() {
    noClasses()
        .that()
        .resideInAPackage("tap.internal.plan..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "tap.internal.build..",
            "tap.internal.commit..",
            "tap.internal.exec..",
            "tap.internal.report..",
            "tap.internal.cli..")
        .check(MAIN);
  }

  @Test
  void nothingIsDeclaredThroughAThreadLocal() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "tap",
            "tap.internal.plan..",
            "tap.internal.driver..",
            "tap.internal.cli..",
            "tap.relational..")
        .should()
        .dependOnClassesThat()
        .areAssignableTo(ThreadLocal.class)
        .check(MAIN);
  }

  @Test
  void theEntryPointsExtendNoInternalClass() {
    noClasses()
        .that()
        .resideInAPackage("tap")
        .and()
        .arePublic()
        .should()
        .beAssignableTo(resideInAPackage("tap.internal.."))
        .check(MAIN);
  }

  @Test
  void noTwoClassesShareASimpleName() {
    Map<String, List<String>> byName =
        MAIN.stream()
            .filter(type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
            .filter(type -> !type.getPackageName().matches("tap\\.(examples|servers).*"))
            .collect(groupingBy(JavaClass::getSimpleName, mapping(JavaClass::getName, toList())));
    assertThat(byName.values()).filteredOn(names -> names.size() > 1).isEmpty();
  }

  @Test
  void hadoopStaysInItsEngine() {
    noClasses()
        .that()
        .resideOutsideOfPackages("tap.internal.hadoop..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.hadoop..", "org.apache.avro.mapred..")
        .check(MAIN);
  }

  @Test
  void theHadoopEngineIsReachedOnlyAsAService() {
    noClasses()
        .that()
        .resideOutsideOfPackage("tap.internal.hadoop..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("tap.internal.hadoop..")
        .check(MAIN);
  }

  @Test
  void onlyTheSchedulerChangesAStagesState() {
    noClasses()
        .that()
        .haveNameNotMatching("tap\\.internal\\.build\\.(Scheduler|Node)")
        .should()
        .setFieldWhere(target(owner(nameMatching("tap\\.internal\\.build\\.Node"))))
        .check(MAIN);
  }

  @Test
  void classesAreNamedForTheirJob() {
    noClasses()
        .that()
        .doNotHaveFullyQualifiedName("tap.RecordUtils")
        .should()
        .haveNameMatching(".*(Util|Utils|Manager)")
        .check(MAIN);
  }

  @Test
  void everyPackageIsCheckedForNulls() {
    assertThat(
            MAIN.stream()
                .map(JavaClass::getPackage)
                .filter(each -> !each.isAnnotatedWith(NullMarked.class))
                .map(JavaPackage::getName)
                .distinct())
        .as("packages without @NullMarked in a package-info.java")
        .isEmpty();
  }
}
