package org.agoradb.yellowpages;

import com.google.protobuf.ByteString;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Listing;
import org.agoradb.proto.Listings;
import org.agoradb.storage.Records;

/** Who this site is, and which federation it belongs to. It turns away the sites of any other, and namesakes. */
final class Membership {
    private static final String FOUNDER = "founder";

    private final SiteId self;
    private final Records records;
    private Listing own;

    /** Empty until it has joined one. */
    private String federation;

    /** {@code stored} begins with its listing of its last start, if it has had one. */
    Membership(Listing configured, Listings stored, boolean joins, Surroundings world) {
        self = new SiteId(configured.getSite());
        records = world.records();
        Supplier<String> unique =
                () -> new UUID(world.random().nextLong(), world.random().nextLong()).toString();
        Listing last = stored.getListingsCount() > 0
                ? stored.getListings(0)
                : Listing.newBuilder().setIdentity(unique.get()).build();
        federation = stored.getFederation();
        if (!federation.isEmpty() && !last.getSite().equals(self.name())) {
            throw Problem.CANNOT_START.with(
                    "this folder holds the data of site " + last.getSite() + ", which cannot be renamed " + self);
        }
        own = last.toBuilder()
                .setSite(self.name())
                .setAddress(configured.getAddress())
                .setStart(last.getStart() + 1)
                .setRole(configured.getRole())
                .setSinceMillis(last.getSinceMillis() == 0 ? world.wall().millis() : last.getSinceMillis())
                .build();
        if (federation.isEmpty() && !joins) {
            federation = unique.get();
            records.put(FOUNDER, ByteString.copyFromUtf8(federation));
        }
    }

    synchronized boolean isFounder() {
        return records.get(FOUNDER).equals(Optional.of(ByteString.copyFromUtf8(federation)));
    }

    /** Refuses gossip from a site that cannot be a member. Gives true if this site has joined the sender's federation by it. */
    synchronized boolean admit(Listings heard, Acquaintances others) {
        if (heard.getListingsCount() == 0) {
            throw Problem.MALFORMED_MESSAGE.with("gossip without its sender's listing");
        }
        Listing sender = heard.getListings(0);
        boolean joining = federation.isEmpty();
        if (joining == heard.getFederation().isEmpty()) {
            requireFederation(heard.getFederation(), sender.getSite());
        }
        SiteId site = new SiteId(sender.getSite());
        requireSame(site.equals(self) ? own : others.listing(site).orElse(sender), sender);
        federation = joining ? heard.getFederation() : federation;
        return joining;
    }

    synchronized Listing own() {
        return own;
    }

    synchronized void changeOwn(UnaryOperator<Listing.Builder> change) {
        own = change.apply(own.toBuilder()).build();
    }

    synchronized String federation() {
        return federation;
    }

    synchronized void requireFederation(String theirs, String sender) {
        if (federation.isEmpty()) {
            throw Problem.NOT_SERVING.with("still joining a federation itself");
        } else if (!federation.equals(theirs)) {
            throw Problem.NOT_A_MEMBER.with(sender + " and " + self + " belong to different federations");
        }
    }

    static void requireSame(Listing namesake, Listing sender) {
        if (!namesake.getIdentity().isEmpty() && !namesake.getIdentity().equals(sender.getIdentity())) {
            throw Problem.NOT_A_MEMBER.with(
                    "the federation already has a site named " + sender.getSite() + ", at " + namesake.getAddress());
        }
    }
}
