package org.agoradb.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.agoradb.daemon.SiteConfig;
import org.agoradb.daemon.SiteFolder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PassingKeysTest {
    @Test
    void takeEffectAndThenLeaveTheFileAsItWas(@TempDir Path folder) throws IOException {
        SiteFolder site = new SiteFolder(folder);
        site.create(SiteConfig.of("site1", "127.0.0.1:7401", null));
        String before = Files.readString(site.configFile());

        new PassingKeys(site).add("address", "127.0.0.1:7999");
        new PassingKeys(site).add("retention", "1h");
        assertThat(site.config().address().getPort()).isEqualTo(7999);

        new PassingKeys(site).clear();
        assertThat(site.configFile()).hasContent(before);
    }
}
