package org.agoradb.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

class HelpTest {
    private static final Pattern ARGUMENT = Pattern.compile("\"[^\"]*\"|[^\\s)]+");

    static Stream<String> commands() {
        return all(Agora.commandLine()).map(command -> command.getCommandSpec().qualifiedName());
    }

    @ParameterizedTest
    @MethodSource("commands")
    void helpEndsInAnExampleThatTheCommandAccepts(String name) {
        StringWriter help = new StringWriter();
        int status = Agora.commandLine().setOut(new PrintWriter(help)).execute(arguments(name + " --help"));

        assertThat(status).isZero();
        assertThat(help.toString()).contains("Example:");
        List<String> examples = help.toString()
                .substring(help.toString().indexOf("Example:"))
                .lines()
                .skip(1)
                .toList();
        assertThat(examples).isNotEmpty().allSatisfy(example -> {
            assertThat(example).contains(name);
            assertThat(Agora.commandLine().parseArgs(arguments(example)).hasSubcommand())
                    .isTrue();
        });
    }

    @ParameterizedTest
    @CsvSource({"agora lo, load local", "agora site res, reset-clock", "agora load --da, --date-order"})
    void bashCompletesCommandsAndOptions(String typed, String offered, @TempDir Path folder) throws Exception {
        Path script = Files.writeString(folder.resolve("completion"), Agora.completionScript());
        String press = """
                source "$0"; COMP_LINE=$1; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                _complete_agora; printf '%s\\n' "${COMPREPLY[@]}"
                """;
        Process bash = new ProcessBuilder("bash", "-c", press, script.toString(), typed).start();

        assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8).lines())
                .containsExactlyInAnyOrder(offered.split(" ", -1));
    }

    private static Stream<CommandLine> all(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(HelpTest::all));
    }

    private static String[] arguments(String line) {
        return ARGUMENT.matcher(line.substring(line.indexOf("agora")))
                .results()
                .skip(1)
                .map(MatchResult::group)
                .toArray(String[]::new);
    }
}
