package org.agoradb.yellowpages;

import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.agoradb.proto.Advertisement;
import org.agoradb.proto.Bulletin;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps this site's bulletin: its shopfront's advertisements with its owner's labels, each dated when it last changed. */
final class Publisher {
    private static final Logger LOG = LoggerFactory.getLogger(Publisher.class);

    private final List<Label> labels;
    private final InstantSource wall;
    private List<Advertisement> shown = List.of();

    /** By what the shopfront showed. */
    private Map<Advertisement, Advertisement> issued = Map.of();

    private Bulletin bulletin;

    Publisher(long start, List<Label> labels, InstantSource wall) {
        this.labels = labels;
        this.wall = wall;
        this.bulletin = Bulletin.newBuilder().setEdition(start << Integer.SIZE).build();
    }

    synchronized Bulletin current(Shopfront shopfront) {
        List<Advertisement> fresh = shopfront.advertisements();
        if (fresh.equals(shown)) {
            return bulletin;
        }
        Map<Advertisement, Advertisement> next = new LinkedHashMap<>();
        // Each takes a few bytes more within the bulletin.
        int room = Server.MOST_BULLETIN_BYTES - 16;
        for (Advertisement bare : fresh) {
            Advertisement whole = issued.containsKey(bare) ? issued.get(bare) : issue(bare);
            room -= whole.getSerializedSize() + 4;
            if (room < 0) {
                LOG.warn("Only {} of this site's {} advertisements fit in the yellow pages", next.size(), fresh.size());
                break;
            }
            next.put(bare, whole);
        }
        shown = fresh;
        issued = next;
        bulletin = Bulletin.newBuilder()
                .setEdition(bulletin.getEdition() + 1)
                .addAllAdvertisements(next.values())
                .build();
        return bulletin;
    }

    private Advertisement issue(Advertisement bare) {
        Advertisement.Builder whole = bare.toBuilder().setIssuedMillis(wall.millis());
        labels.forEach(label -> label.applyTo(whole));
        return whole.build();
    }
}
