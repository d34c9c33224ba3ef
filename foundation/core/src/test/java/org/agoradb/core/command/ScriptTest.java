package org.agoradb.core.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ScriptTest {
    @Test
    void aBackslashCommandEndsWithItsLine() throws IOException {
        Script script = new Script(new StringReader("\\i it's.sql\nSELECT '\\\n'"));
        assertThat(script.next()).contains(new Script.Entry("\\i it's.sql", 1));
        assertThat(script.next()).contains(new Script.Entry("SELECT '\\\n'", 2));
    }

    @Test
    void splitsOnlyAtSemicolonsOutsideQuotesAndComments() throws IOException {
        assertThat(entries("SELECT 'a;''b', \"c;\" /* ; **/ -- it's ;\n; SELECT E'\\';', date'\\'; SELECT 3"))
                .extracting(Script.Entry::sql)
                .containsExactly("SELECT 'a;''b', \"c;\" /* ; **/ -- it's ;", "SELECT E'\\';', date'\\'", "SELECT 3");
    }

    @Test
    void skipsByteOrderMarksEmptyStatementsAndLoneComments() throws IOException {
        assertThat(entries("\uFEFF-- title\r\n\r\nSELECT 1;;\r\n/* x */ SELECT 2;\r\n-- the end"))
                .containsExactly(new Script.Entry("SELECT 1", 3), new Script.Entry("SELECT 2", 4));
    }

    @Test
    void refusesACommentThatWouldSwallowTheRest() {
        assertThatThrownBy(() -> entries("SELECT 1;\n/* oops\nDELETE FROM t;"))
                .hasMessage("the comment that opens on line 2 is never closed");
    }

    private static List<Script.Entry> entries(String text) throws IOException {
        Script script = new Script(new StringReader(text));
        List<Script.Entry> entries = new ArrayList<>();
        for (Optional<Script.Entry> next = script.next(); next.isPresent(); next = script.next()) {
            entries.add(next.get());
        }
        return entries;
    }
}
