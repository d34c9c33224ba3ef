package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.agoradb.proto.Advertisements;
import org.agoradb.proto.BrowseRequest;
import org.agoradb.proto.Listing;
import org.agoradb.proto.Listings;
import org.agoradb.proto.YellowPagesGrpc;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A site that joins by gossip alone, as an earlier release does, and then takes connections but never answers. */
@Tag("thorough")
class SilentSiteTest {
    @Test
    void isNoticedAndHoldsUpOnlyWhatNeedsIt() throws Exception {
        try (Federation federation = Federation.of(1);
                ServerSocket mute = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
                Relay frozen = new Relay(federation.address(1));
                Client stranded = Client.of(frozen.url());
                Client stuck = federation.connect(1);
                Client other = federation.connect(1)) {
            other.run("CREATE TABLE t AS SELECT 1 AS k", "SELECT * FROM t");
            // A client whose only site is silent shares the wait. Left to gRPC's keep-alive, its error would be
            // another.
            frozen.freeze();
            Future<String> unanswered = Eventually.started(() -> stranded.failure("SELECT k FROM t"));
            ManagedChannel channel = Grpc.newChannelBuilder(federation.address(1), InsecureChannelCredentials.create())
                    .build();
            try {
                YellowPagesGrpc.YellowPagesBlockingStub pages = YellowPagesGrpc.newBlockingStub(channel);
                assertThat(pages.browse(BrowseRequest.getDefaultInstance()).getFragmentsList())
                        .extracting(Advertisements.Fragment::getTable)
                        .containsExactly("t");
                Listing listing = Listing.newBuilder()
                        .setSite("site2")
                        .setIdentity("site2")
                        .setAddress(Federation.HOST + ":" + mute.getLocalPort())
                        .setStart(1)
                        .build();
                assertThat(pages.gossip(Listings.newBuilder()
                                        .addListings(listing)
                                        .build())
                                .getListingsList())
                        .extracting(Listing::getSite)
                        .containsExactly("site1", "site2");
            } finally {
                channel.shutdownNow();
            }
            CompletableFuture<String> creation =
                    CompletableFuture.supplyAsync(() -> stuck.failure("CREATE TABLE u (k INTEGER) AT site2"));

            assertThat(other.rows("SELECT k FROM t")).containsExactly("1");
            assertThat(other.rows("SELECT table_name FROM agora.fragments")).containsExactly("t");
            assertThat(other.rows("SELECT DISTINCT site FROM agora.ledger")).containsExactly("site1");
            assertThat(other.rows("SELECT site, state, backbone FROM agora.sites"))
                    .containsExactly("site1|up|true", "site2|down|false");
            other.run("CREATE SCHEMA s");
            assertThat(creation.get(1, TimeUnit.MINUTES))
                    .startsWith("08006")
                    .contains("site2 cannot be reached: it gave no answer");
            assertThat(unanswered.get()).isEqualTo("08006: the site did not answer in time");
        }
    }
}
