package org.agoradb.streams.flow;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The cells of some columns. */
final class Cells extends Tuple {
    private final List<Term.Cell> cells;

    Cells(List<Term.Cell> cells) {
        super(cells);
        this.cells = cells;
    }

    /** From the first of these values. */
    void load(List<? extends @Nullable Object> values) {
        for (int i = 0; i < cells.size(); i++) {
            cells.get(i).value = values.get(i);
        }
    }

    void clear() {
        cells.forEach(cell -> cell.value = null);
    }
}
