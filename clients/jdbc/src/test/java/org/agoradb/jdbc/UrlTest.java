package org.agoradb.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UrlTest {
    @Test
    void readsSitesSchemaAndSettingsWhichPropertiesOverride() throws SQLException {
        Properties properties = new Properties();
        properties.putAll(Map.of("user", "ada", "password", "unused", "statement_timeout", "2s"));
        Url url = Url.parse("jdbc:agora://a,[::1]:9/my%20schema?budget=10@1s, 2@30s&statement_timeout=1s", properties);
        assertThat(url.sites()).hasToString("[a:7401, [::1]:9]");
        assertThat(url.user()).isEqualTo("ada");
        assertThat(url.settings())
                .isEqualTo(Map.of("schema", "my schema", "budget", "10@1s, 2@30s", "statement_timeout", "2s"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a:1", "//", "//a:port", "//a:1?budget", "//a:1?budget=5%", "//a:1?tls_key=k.pem"})
    void refusesWhatItCannotRead(String rest) {
        assertThatThrownBy(() -> Url.parse("jdbc:agora:" + rest, new Properties()))
                .hasMessageStartingWith("invalid URL: ");
    }
}
