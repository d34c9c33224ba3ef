package org.agoradb.optimizer.parse;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.agoradb.core.access.Grant;
import org.agoradb.core.access.Privilege;
import org.agoradb.core.command.Administration;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.optimizer.grammar.GrammarConstants;
import org.agoradb.optimizer.grammar.Token;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.syntax.Ddl;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.Place;
import org.agoradb.optimizer.syntax.Statement;
import org.apache.calcite.sql.parser.SqlParserUtil;

/** Reads the statements about users, roles, grants and expulsions. */
record AccessParser(Tokens tokens) {
    /** Empty if none of them is next. */
    Optional<Statement> statement() {
        if (tokens.at("grant") || tokens.at("revoke")) {
            return Optional.of(regrant(tokens.next().image.equalsIgnoreCase("grant")));
        }
        return administration().map(Statement.Ready::new);
    }

    private Optional<Administration> administration() {
        boolean user = tokens.word(1).equals("user");
        String kind = user ? "user" : "role";
        if (tokens.accept("create", kind)) {
            boolean ifNotExists = tokens.accept("if", "not", "exists");
            return Optional.of(
                    new Administration.CreateRole(tokens.name(), ifNotExists, attributes(Optional.of(user))));
        } else if (tokens.accept("alter", kind)) {
            return Optional.of(new Administration.AlterRole(tokens.name(), attributes(Optional.empty())));
        } else if (tokens.accept("drop", kind)) {
            boolean ifExists = tokens.accept("if", "exists");
            return Optional.of(new Administration.DropRoles(tokens.list(tokens::name), ifExists));
        }
        boolean expel = tokens.accept("expel", "site");
        return expel || tokens.accept("readmit", "site")
                ? Optional.of(new Administration.Expel(new SiteId(tokens.name()), expel))
                : Optional.empty();
    }

    private Administration.Attributes attributes(Optional<Boolean> usualLogin) {
        Optional<Boolean> login = usualLogin;
        Optional<Boolean> superuser = Optional.empty();
        Optional<String> password = Optional.empty();
        tokens.accept("with");
        while (!tokens.at("") && !tokens.at(";")) {
            boolean on = !tokens.word().startsWith("no");
            if (tokens.acceptAny("login", "nologin")) {
                login = Optional.of(on);
            } else if (tokens.acceptAny("superuser", "nosuperuser")) {
                superuser = Optional.of(on);
            } else if (tokens.accept("password") || tokens.accept("encrypted", "password")) {
                password = Optional.of(tokens.accept("null") ? "" : password());
            } else {
                throw unquoting("expected PASSWORD, LOGIN, NOLOGIN, SUPERUSER or NOSUPERUSER");
            }
        }
        return new Administration.Attributes(login, superuser, password);
    }

    private String password() {
        if (tokens.peek(0).kind != GrammarConstants.QUOTED_STRING) {
            throw unquoting("expected a password in single quotes");
        }
        return SqlParserUtil.parseString(tokens.next().image);
    }

    /** The usual error quotes the text, which here may be a password. */
    private AgoraException unquoting(String expectation) {
        return tokens.place().mark(Problem.SYNTAX.with("syntax error: " + expectation));
    }

    private Statement regrant(boolean grant) {
        if (tokens.at("grant", "option") || tokens.at("admin", "option")) {
            throw tokens.unsupported("a grant option");
        }
        if (!tokens.at("all") && privilege().isEmpty() && !namesObjects()) {
            return new Statement.Ready(new Administration.Enrol(grant, tokens.list(tokens::name), grantees(grant)));
        }
        Place place = tokens.place();
        Optional<List<Expr.Name>> all = tokens.after(this::columnsOfAll, "all");
        List<Ddl.Permit> listed = all.isPresent() ? List.of() : tokens.list(this::permit);
        tokens.expect("on");
        boolean onSchemas = tokens.accept("schema");
        boolean onFunctions = tokens.word(1).matches("(?!to$|from$)[^,.].*") && tokens.acceptAny("function", "routine");
        List<Privilege> possible =
                onSchemas ? Privilege.ON_SCHEMAS : onFunctions ? List.of(Privilege.EXECUTE) : Privilege.ON_TABLES;
        List<Ddl.Permit> permits = all.map(columns -> Lists.map(
                        columns.isEmpty() ? possible : Privilege.ON_COLUMNS, each -> new Ddl.Permit(each, columns)))
                .orElse(listed);
        for (Ddl.Permit permit : permits) {
            boolean whole = permit.columns().isEmpty();
            if (!possible.contains(permit.privilege())
                    || !(whole || Privilege.ON_COLUMNS.contains(permit.privilege()))) {
                throw place.mark(Problem.BAD_ROLE.with("invalid privilege type " + permit.privilege() + " for a "
                        + (onSchemas ? "schema" : onFunctions ? "function" : whole ? "table" : "column")));
            }
        }
        if (onFunctions) {
            return FunctionParser.about(
                    tokens, names -> new Ddl.Regrant(grant, permits, names, false, grantees(grant)));
        }
        return onSchemas ? onSchemas(grant, permits) : onRelations(grant, permits);
    }

    private boolean namesObjects() {
        Token token = tokens.peek(0);
        while (!token.image.isEmpty() && !token.image.equalsIgnoreCase("on")) {
            token = token.next;
        }
        return !token.image.isEmpty();
    }

    private Statement onSchemas(boolean grant, List<Ddl.Permit> permits) {
        List<String> schemas = tokens.list(tokens::name);
        List<Grant> grants = grantees(grant).stream()
                .flatMap(grantee -> permits.stream().map(permit -> new Grant(grantee, permit.privilege(), Grant.WHOLE)))
                .toList();
        return new Statement.Ready(new Administration.GrantOnSchemas(grant, schemas, grants));
    }

    private Statement onRelations(boolean grant, List<Ddl.Permit> permits) {
        boolean ofSchemas = tokens.accept("all", "tables", "in", "schema");
        tokens.accept("table");
        List<Expr.Name> names = tokens.list(ofSchemas ? tokens::simpleName : tokens::qualifiedName);
        return new Ddl.Regrant(grant, permits, names, ofSchemas, grantees(grant));
    }

    private List<Expr.Name> columnsOfAll() {
        tokens.accept("privileges");
        return tokens.optionalList(tokens::simpleName);
    }

    private Optional<Privilege> privilege() {
        return Stream.of(Privilege.values())
                .filter(each -> tokens.at(each.name()))
                .findFirst();
    }

    private Ddl.Permit permit() {
        Privilege privilege = privilege()
                .orElseThrow(
                        () -> tokens.unexpected()
                                .hint(
                                        "The privileges are SELECT, INSERT, UPDATE and DELETE, on a schema USAGE and CREATE, and on a function EXECUTE."));
        tokens.next();
        return new Ddl.Permit(privilege, tokens.optionalList(tokens::simpleName));
    }

    private List<String> grantees(boolean grant) {
        tokens.expect(grant ? "to" : "from");
        List<String> grantees = tokens.list(tokens::name);
        if (tokens.at("with")) {
            throw tokens.unsupported("a grant option").hint("Make a role the owner, and grant that role.");
        }
        tokens.acceptAny("cascade", "restrict");
        return grantees;
    }
}
