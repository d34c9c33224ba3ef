package org.agoradb.core.access;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Who may use a table or view.
 *
 * @param owner a role; empty for what is older than owners, which belongs to the superusers
 * @param trust present if the sites that its placement permits are also the only ones that may ask about its rows
 */
public record Access(String owner, ImmutableSortedSet<Grant> grants, Optional<TrustClass> trust) {
    public static final Access UNOWNED = new Access("", ImmutableSortedSet.of(), Optional.empty());

    public Access ownedBy(String role) {
        return new Access(role, grants, trust);
    }

    public Access trusting(Optional<TrustClass> sites) {
        return new Access(owner, grants, sites);
    }

    public Access granting(Collection<Grant> more) {
        return new Access(owner, ImmutableSortedSet.copyOf(Iterables.concat(grants, more)), trust);
    }

    /** Revoking a privilege on a table also revokes it on each column. */
    public Access revoking(Collection<Grant> fewer) {
        return keeping(grant ->
                !fewer.contains(grant) && !fewer.contains(new Grant(grant.grantee(), grant.privilege(), Grant.WHOLE)));
    }

    public Access keeping(Predicate<Grant> wanted) {
        return new Access(owner, ImmutableSortedSet.copyOf(Sets.filter(grants, wanted::test)), trust);
    }

    /** The roles that it names. */
    public Stream<String> roles() {
        return Stream.concat(Stream.of(owner), grants.stream().map(Grant::grantee));
    }
}
