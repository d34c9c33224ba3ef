package org.agoradb.core.command;

import java.util.List;
import java.util.Optional;
import org.agoradb.core.access.Grant;
import org.agoradb.core.id.SiteId;

/** A change to the federation's roster: its roles, its grants on schemas, and the sites that it has expelled. */
public sealed interface Administration extends Command {
    record CreateRole(String name, boolean ifNotExists, Attributes attributes) implements Administration {}

    record AlterRole(String name, Attributes attributes) implements Administration {}

    record DropRoles(List<String> names, boolean ifExists) implements Administration {}

    /** Grants or revokes membership. */
    record Enrol(boolean grant, List<String> roles, List<String> members) implements Administration {}

    record GrantOnSchemas(boolean grant, List<String> schemas, List<Grant> grants) implements Administration {}

    /** Expels a site, or readmits it. */
    record Expel(SiteId site, boolean expel) implements Administration {}

    /** Each is empty where the statement is silent. An empty password removes the password. */
    record Attributes(Optional<Boolean> login, Optional<Boolean> superuser, Optional<String> password) {
        @Override
        public String toString() {
            return "login " + login + ", superuser " + superuser;
        }
    }
}
