package org.agoradb.optimizer.define;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.agoradb.core.command.Command;
import org.agoradb.core.command.Definition;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.Relation;
import org.agoradb.core.schema.ViewDefinition;
import org.agoradb.optimizer.bind.Binding;
import org.agoradb.optimizer.bind.Relations;
import org.agoradb.optimizer.syntax.Ddl;
import org.agoradb.optimizer.syntax.Expr;

/** Works out everything that dropping tables, views or schemas takes along. */
final class Drops {
    private final Binding binding;
    private final Ddl.Drop drop;
    private final Map<TableId, Relation> doomed = new LinkedHashMap<>();
    private final List<String> schemas = new ArrayList<>();

    Drops(Binding binding, Ddl.Drop drop) {
        this.binding = binding;
        this.drop = drop;
    }

    Command command() {
        for (Expr.Name name : drop.names()) {
            if (drop.kind() == Ddl.Kind.SCHEMA) {
                addSchema(name.last());
            } else if (!drop.ifExists()
                    || binding.definitions().relation(binding.qualified(name)).isPresent()) {
                Relation relation = DefinitionBinder.ofKind(binding, name, drop.kind());
                doomed.put(Relations.id(relation), relation);
            }
        }
        List.copyOf(doomed.values()).forEach(this::addDependents);
        return doomed.isEmpty() && schemas.isEmpty()
                ? new Command.Nothing()
                : new Definition.Drop(
                        List.copyOf(doomed.values()),
                        schemas.stream().distinct().toList());
    }

    private void addSchema(String schema) {
        if (schema.equals("public") || DefinitionBinder.SYSTEM_SCHEMAS.contains(schema)) {
            throw Problem.NOT_SUPPORTED.with("dropping the schema " + schema);
        } else if (!binding.definitions().hasSchema(schema)) {
            if (drop.ifExists()) {
                return;
            }
            throw Problem.NO_SUCH_SCHEMA.with(schema);
        }
        schemas.add(schema);
        binding.definitions().relations(schema).forEach(relation -> takeAlong(relation, "schema " + schema));
    }

    private void addDependents(Relation relation) {
        for (ViewDefinition view : binding.definitions().dependents(Relations.id(relation))) {
            if (!doomed.containsKey(view.id())) {
                takeAlong(
                        binding.definitions()
                                .table(view.id())
                                .<Relation>map(materialized -> materialized)
                                .orElse(view),
                        relation.name().toString());
                addDependents(view);
            }
        }
    }

    private void takeAlong(Relation dependent, String dropped) {
        if (!drop.cascade()) {
            throw Problem.DEPENDENT_OBJECTS
                    .with(dropped, dependent.name())
                    .hint("Use DROP ... CASCADE to drop it too.");
        }
        doomed.put(Relations.id(dependent), dependent);
    }
}
