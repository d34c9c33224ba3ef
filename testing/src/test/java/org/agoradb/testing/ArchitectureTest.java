package org.agoradb.testing;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.grpc.ManagedChannel;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses AGORA = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("/org/agoradb/proto/"))
            .withImportOption(location -> !location.contains("/optimizer/grammar/Grammar"))
            .importPackages("org.agoradb");

    /** What each module uses directly. It may also use whatever those do. */
    private static final Map<String, List<String>> ARROWS = Map.ofEntries(
            Map.entry("proto", List.of()),
            Map.entry("core", List.of("proto")),
            Map.entry("storage", List.of("core")),
            Map.entry("transactions", List.of("storage")),
            Map.entry("catalog", List.of("transactions")),
            Map.entry("ledger", List.of("storage")),
            Map.entry("security", List.of("catalog")),
            Map.entry("optimizer", List.of("core")),
            Map.entry("yellowpages", List.of("storage")),
            Map.entry("broker", List.of("yellowpages")),
            Map.entry("bidder", List.of("ledger", "catalog")),
            Map.entry("coordinator", List.of("ledger", "optimizer", "broker", "security")),
            Map.entry("sitemanager", List.of("catalog")),
            Map.entry("fragmentmarket", List.of("sitemanager", "ledger")),
            Map.entry("console", List.of("core")),
            Map.entry("reading", List.of("core")),
            Map.entry("providers", List.of("reading", "sitemanager", "security")),
            Map.entry("streams", List.of("providers", "coordinator")),
            Map.entry("flink", List.of("streams")),
            Map.entry("daemon", List.of("streams", "console", "coordinator", "bidder", "fragmentmarket")),
            Map.entry("jdbc", List.of("proto")),
            Map.entry("bench", List.of("jdbc", "coordinator", "bidder")),
            Map.entry("cli", List.of("jdbc", "daemon", "bench")));

    @Test
    void modulesUseOnlyWhatTheirArrowsReach() {
        Set<String> forbidden = new TreeSet<>();
        for (JavaClass user : AGORA) {
            Set<String> allowed = reach(module(user));
            user.getDirectDependenciesFromSelf().stream()
                    .map(use -> use.getTargetClass().getBaseComponentType())
                    .filter(used -> used.getPackageName().startsWith("org.agoradb.") && !allowed.contains(module(used)))
                    .forEach(used -> forbidden.add(user.getName() + " -> " + used.getName()));
        }
        assertThat(AGORA.stream().map(ArchitectureTest::module).distinct()).hasSize(ARROWS.size() - 1);
        assertThat(forbidden).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "org.apache.derby, storage",
        "org.apache.calcite, optimizer",
        "org.duckdb, sitemanager reading bench cli",
        "com.dylibso.chicory, providers",
        "org.apache.arrow, sitemanager",
        "org.apache.flink, flink",
        "dev.cel, core",
        "org.eclipse.jetty, console",
        "io.grpc.netty, daemon jdbc"
    })
    void aLibraryIsKnownOnlyToItsModules(String library, String modules) {
        List<String> allowed = List.of(modules.split(" "));
        noClasses()
                .that(DescribedPredicate.describe("are outside " + modules, type -> !allowed.contains(module(type))))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library + "..")
                .check(AGORA);
    }

    @Test
    void noClassIsNamedForWantOfAJob() {
        noClasses().should().haveNameMatching(".*(Utils?|Helper|Impl)").check(AGORA);
    }

    /** A call that starts at the same moment can fail with "Resolution is pending". */
    @Test
    void noChannelIsForcedIdle() {
        noClasses().should().callMethod(ManagedChannel.class, "enterIdle").check(AGORA);
    }

    @Test
    void nothingStaticChanges() {
        fields().that().areStatic().should().beFinal().check(AGORA);
    }

    private static String module(JavaClass type) {
        return type.getPackageName().split("\\.", -1)[2];
    }

    private static Set<String> reach(String module) {
        Set<String> reached = new HashSet<>(Set.of(module));
        requireNonNull(ARROWS.get(module), module).forEach(used -> reached.addAll(reach(used)));
        return reached;
    }
}
