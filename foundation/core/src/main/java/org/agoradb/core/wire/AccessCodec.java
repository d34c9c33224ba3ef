package org.agoradb.core.wire;

import com.google.common.collect.ImmutableSortedSet;
import java.util.Optional;
import org.agoradb.core.access.Access;
import org.agoradb.core.access.Grant;
import org.agoradb.core.access.Privilege;
import org.agoradb.core.access.TrustClass;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.AccessSpec;
import org.agoradb.proto.GrantSpec;

/** Owners and grants, on the wire and on disk. */
public final class AccessCodec {
    private AccessCodec() {}

    static AccessSpec encode(Access access) {
        AccessSpec.Builder spec = AccessSpec.newBuilder().setOwner(access.owner());
        access.grants().forEach(grant -> spec.addGrants(encode(grant)));
        access.trust()
                .ifPresent(trust -> spec.setTrustingSite(trust.site().name()).setTrustClass(trust.name()));
        return spec.build();
    }

    static Access decode(AccessSpec spec) {
        return new Access(
                spec.getOwner(),
                ImmutableSortedSet.copyOf(
                        spec.getGrantsList().stream().map(AccessCodec::decode).toList()),
                spec.getTrustClass().isEmpty()
                        ? Optional.empty()
                        : Optional.of(new TrustClass(new SiteId(spec.getTrustingSite()), spec.getTrustClass())));
    }

    public static GrantSpec encode(Grant grant) {
        return GrantSpec.newBuilder()
                .setGrantee(grant.grantee())
                .setPrivilege(grant.privilege().name())
                .setColumn(grant.column())
                .build();
    }

    public static Grant decode(GrantSpec spec) {
        return new Grant(spec.getGrantee(), Privilege.valueOf(spec.getPrivilege()), spec.getColumn());
    }
}
