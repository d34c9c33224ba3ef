package org.agoradb.optimizer.rewrite;

import java.util.List;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Reference;
import org.agoradb.core.plan.Operator.With;

/** Puts a {@code WITH} item that is read once in the place where it is read, and drops one that is never read. */
public final class InlineDefinitions {
    private InlineDefinitions() {}

    public static Operator apply(Operator plan) {
        return Rewriting.bottomUp(plan, operator -> operator instanceof With with ? inlined(with) : operator);
    }

    private static Operator inlined(With with) {
        long references = Rewriting.references(with.body(), with.name());
        // Even a single reference may be read many times, by a subquery or a recursion.
        if (references > 1 || (references == 1 && Rewriting.isVolatile(with.definition()))) {
            return with;
        }
        return Rewriting.bottomUp(
                with.body(),
                operator -> operator instanceof Reference reference && reference.name() == with.name()
                        ? new Project(with.definition(), reference.columns(), List.copyOf(with.sources()))
                        : operator);
    }
}
