package org.agoradb.core.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;
import org.junit.jupiter.api.Test;

class MemoryTest {
    @Test
    void readsSizesAsPeopleTypeThem() {
        assertThat(Stream.of("1GB", "1g", " 1 Gb ", "1000MB", "0.001TB", "1000000k")
                        .map(MemoryTest::parse))
                .containsOnly(new Memory(1_000_000_000));
        assertThat(Stream.of("1.5GiB", "1536Mi", "1536 mib").map(MemoryTest::parse))
                .containsOnly(new Memory(3L << 29));
    }

    @Test
    void saysWhatIsWrongWithASize() {
        for (String nonsense : List.of("", "lots", "1024", "-1GB", "1,5GB", "1GBs", "50%")) {
            assertThatThrownBy(() -> parse(nonsense)).hasMessageContaining("is not a size with its unit");
        }
        assertThatThrownBy(() -> parse("511MB")).hasMessageContaining("at least 512MB");
        assertThatThrownBy(() -> parse("9".repeat(400) + "TB")).hasMessageContaining("the most is 16TiB");
    }

    @Test
    void theSharesLeaveRoomForTheProcessItself() {
        for (Memory memory : List.of(parse("512MB"), parse("1GB"), parse("16TiB"), Memory.usual())) {
            assertThat(memory.heap() + memory.direct() + memory.batches() + memory.engine())
                    .isLessThan(memory.bytes() - (192 << 20));
        }
    }

    private static Memory parse(String text) {
        return Memory.parse(text, why -> Problem.BAD_CONFIG.with("memory", why));
    }
}
