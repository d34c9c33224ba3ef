package org.agoradb.optimizer.unparse;

import org.agoradb.core.plan.Expression;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.schema.ViewDefinition;
import org.agoradb.optimizer.bind.Relations;

/** Parts of definitions as SQL, written from their meaning. */
public final class Quotation {
    private Quotation() {}

    /** A default or a check. */
    public static String of(Expression expression, TableDefinition table) {
        return new TableText(table).text(expression);
    }

    public static String of(ViewDefinition view, Definitions definitions) {
        return QueryText.of(view.plan(), scan -> Relations.read(scan, definitions));
    }
}
