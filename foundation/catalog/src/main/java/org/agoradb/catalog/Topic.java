package org.agoradb.catalog;

import com.google.common.collect.Streams;
import java.util.Comparator;
import java.util.Set;
import java.util.stream.Stream;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.TableId;
import org.agoradb.proto.TopicSpec;

/** A part of the catalog that a site of a large federation asks about, since it cannot keep the whole. */
public record Topic(TopicSpec.Kind kind, String value) {
    static final Topic EVERYTHING = new Topic(TopicSpec.Kind.EVERYTHING, "");

    static Topic authority(String schema) {
        return new Topic(TopicSpec.Kind.AUTHORITY, schema);
    }

    static Topic schema(String schema) {
        return new Topic(TopicSpec.Kind.SCHEMA, schema);
    }

    static Topic name(QualifiedName name) {
        return new Topic(TopicSpec.Kind.NAME, name.toString());
    }

    static Topic id(TableId id) {
        return new Topic(TopicSpec.Kind.ID, id.toString());
    }

    static Topic reads(TableId id) {
        return new Topic(TopicSpec.Kind.READS, id.toString());
    }

    /** Those that a relation falls under. */
    static Stream<Topic> of(Versioned relation) {
        return Streams.concat(
                Stream.of(EVERYTHING, schema(relation.name().schema()), id(relation.id())),
                relation.names().stream().map(Topic::name),
                relation.dependencies().stream().map(Topic::reads).sorted(Comparator.comparing(Topic::value)));
    }

    static boolean cover(Set<Topic> topics, Versioned relation) {
        return of(relation).anyMatch(topics::contains);
    }

    static boolean coverAuthority(Set<Topic> topics, String schema) {
        return topics.contains(EVERYTHING) || topics.contains(authority(schema));
    }

    static Topic decode(TopicSpec spec) {
        return new Topic(spec.getKind(), spec.getValue());
    }

    TopicSpec encode() {
        return TopicSpec.newBuilder().setKind(kind).setValue(value).build();
    }

    /** Whether the sites that answer for it can grow in number with the federation. */
    boolean isWide() {
        return kind == TopicSpec.Kind.EVERYTHING || kind == TopicSpec.Kind.SCHEMA || kind == TopicSpec.Kind.READS;
    }
}
