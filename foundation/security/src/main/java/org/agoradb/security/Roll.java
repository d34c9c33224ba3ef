package org.agoradb.security;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.agoradb.core.access.Grant;
import org.agoradb.core.access.Privilege;
import org.agoradb.core.access.Rights;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.AccessCodec;
import org.agoradb.proto.RosterEntry;
import org.agoradb.proto.RosterSpec;

/** The roster at one moment. It never changes. */
public final class Roll {
    static final Roll EMPTY = new Roll(ImmutableSortedMap.of());

    private static final Comparator<RosterEntry> LATER =
            Comparator.comparingLong(RosterEntry::getTime).thenComparing(RosterEntry::getAuthor);

    /** Withdrawn ones too, or an older replica would bring them back. */
    private final ImmutableSortedMap<String, RosterEntry> entries;

    private final Map<String, RosterEntry.Role> roles = new TreeMap<>();
    private final Map<String, List<Grant>> schemas = new TreeMap<>();
    private final Set<SiteId> expelled = new TreeSet<>();
    private final long fingerprint;
    private final Map<String, Rights> rights = new ConcurrentHashMap<>();

    private Roll(ImmutableSortedMap<String, RosterEntry> entries) {
        this.entries = entries;
        schemas.put("public", List.of(new Grant(Grant.PUBLIC, Privilege.USAGE, Grant.WHOLE)));
        Hasher hasher = Hashing.farmHashFingerprint64().newHasher();
        entries.forEach((key, entry) -> {
            hasher.putUnencodedChars(key).putLong(entry.getTime()).putUnencodedChars(entry.getAuthor());
            if (!entry.getWithdrawn()) {
                enter(entry);
            }
        });
        fingerprint = hasher.hash().asLong();
    }

    private void enter(RosterEntry entry) {
        switch (entry.getKindCase()) {
            case ROLE -> roles.put(entry.getName(), entry.getRole());
            case SCHEMA ->
                schemas.put(
                        entry.getName(),
                        entry.getSchema().getGrantsList().stream()
                                .map(AccessCodec::decode)
                                .toList());
            case EXPULSION -> expelled.add(new SiteId(entry.getName()));
            case KIND_NOT_SET -> {}
        }
    }

    static String key(RosterEntry entry) {
        return entry.getKindCase().getNumber() + " " + entry.getName();
    }

    /** Those of some entries that are later than what this has. */
    List<RosterEntry> news(Collection<RosterEntry> heard) {
        return heard.stream()
                .filter(entry -> {
                    RosterEntry known = entries.get(key(entry));
                    return known == null || LATER.compare(entry, known) > 0;
                })
                .toList();
    }

    Roll with(Collection<RosterEntry> news) {
        Map<String, RosterEntry> merged = new HashMap<>(entries);
        news.forEach(entry -> merged.put(key(entry), entry));
        return new Roll(ImmutableSortedMap.copyOf(merged));
    }

    Collection<RosterEntry> entries() {
        return entries.values();
    }

    RosterSpec spec() {
        return RosterSpec.newBuilder().addAllEntries(entries.values()).build();
    }

    long fingerprint() {
        return fingerprint;
    }

    public boolean isOpen() {
        return roles.isEmpty();
    }

    public Map<String, RosterEntry.Role> roles() {
        return Collections.unmodifiableMap(roles);
    }

    public Map<String, List<Grant>> schemaGrants() {
        return Collections.unmodifiableMap(schemas);
    }

    public Set<SiteId> expelled() {
        return Collections.unmodifiableSet(expelled);
    }

    public RosterEntry.Role role(String name) {
        RosterEntry.Role role = roles.get(name);
        if (role == null) {
            throw Problem.NO_SUCH_OBJECT.with("role", name);
        }
        return role;
    }

    public Rights rights(String user) {
        if (isOpen()) {
            return Rights.unlimited(user);
        } else if (!roles.containsKey(user)) {
            throw Problem.NOT_AUTHENTICATED.with("role \"" + user + "\" does not exist");
        }
        return rights.computeIfAbsent(user, name -> role(name).getSuperuser() ? Rights.unlimited(name) : granted(name));
    }

    /** A home site that names itself is doing a chore of its own. */
    public Rights rights(String requester, SiteId home) {
        return requester.equals(home.asRequester()) ? Rights.unlimited(requester) : rights(requester);
    }

    /** A role, and every role that it belongs to. */
    Set<String> memberships(String name) {
        Traverser<String> upwards = Traverser.forGraph(role ->
                roles.getOrDefault(role, RosterEntry.Role.getDefaultInstance()).getMemberOfList());
        return ImmutableSet.copyOf(upwards.breadthFirst(name));
    }

    private Rights granted(String user) {
        Set<String> held = Set.copyOf(Sets.union(memberships(user), Set.of(Grant.PUBLIC)));
        Map<String, Set<Privilege>> privileges = new HashMap<>();
        schemas.forEach((schema, grants) -> grants.stream()
                .filter(grant -> held.contains(grant.grantee()))
                .forEach(grant -> privileges
                        .computeIfAbsent(schema, unused -> EnumSet.noneOf(Privilege.class))
                        .add(grant.privilege())));
        return new Rights(user, false, held, privileges);
    }
}
