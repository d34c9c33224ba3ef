package org.agoradb.providers.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.agoradb.core.config.Section;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcConfigTest {
    private static JdbcConfig read(String url) {
        return JdbcConfig.parse(Section.parse("site.toml", "url = '" + url + "'", "url"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"jdbc:mariadb://ann:sesame@127.0.0.1/crm", "jdbc:postgresql://127.0.0.1/crm;Password=sesame"})
    void refusesPasswordWhereDriverWouldQuoteIt(String url) {
        assertThatThrownBy(() -> read(url))
                .hasMessageContainingAll("site.toml:1", "give them in 'user' and 'password_env'")
                .hasMessageNotContaining("sesame");
    }

    @Test
    void takesAnAccountAmongTheOptions() {
        String url = "jdbc:postgresql://127.0.0.1/crm?user=ann@crm&password=sesame";
        assertThat(read(url).url()).isEqualTo(url);
    }
}
