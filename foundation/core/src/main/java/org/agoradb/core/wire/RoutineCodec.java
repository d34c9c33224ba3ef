package org.agoradb.core.wire;

import com.google.common.collect.ImmutableSortedSet;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import java.util.Optional;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Routine;
import org.agoradb.proto.RoutineSpec;

/** Users' functions, on the wire and on disk. Equal routines give equal bytes, which their publisher signs. */
public final class RoutineCodec {
    private RoutineCodec() {}

    public static RoutineSpec encode(Routine routine) {
        Routine.Shape shape = routine.shape();
        RoutineSpec.Builder spec = RoutineSpec.newBuilder()
                .setId(routine.id().toString())
                .setSchema(routine.name().schema())
                .setName(routine.name().name())
                .setKind(shape.kind().name())
                .addAllParameters(
                        shape.parameters().stream().map(RoutineCodec::encode).toList())
                .addAllResults(
                        shape.results().stream().map(RoutineCodec::encode).toList())
                .setStrict(shape.strict())
                .setMerges(shape.merges())
                .setDigest(routine.code().digest())
                .setExport(routine.code().export())
                .setMemory(routine.code().memory())
                .setPublisher(routine.licence().publisher().name())
                .setPriceMicros(routine.licence().price().micros())
                .addAllTrusted(
                        routine.licence().trusted().stream().map(SiteId::name).toList());
        shape.state().map(ValueCodec::encodeType).ifPresent(spec::setState);
        return spec.build();
    }

    public static Routine decode(RoutineSpec spec) {
        return new Routine(
                TableId.parse(spec.getId()),
                new QualifiedName(spec.getSchema(), spec.getName()),
                new Routine.Shape(
                        Routine.Kind.valueOf(spec.getKind()),
                        spec.getParametersList().stream()
                                .map(RoutineCodec::decode)
                                .toList(),
                        spec.getResultsList().stream().map(RoutineCodec::decode).toList(),
                        spec.hasState() ? Optional.of(ValueCodec.decodeType(spec.getState())) : Optional.empty(),
                        spec.getStrict(),
                        spec.getMerges()),
                new Routine.Code(spec.getDigest(), spec.getExport(), spec.getMemory()),
                new Routine.Licence(
                        new SiteId(spec.getPublisher()),
                        new Money(spec.getPriceMicros()),
                        ImmutableSortedSet.copyOf(
                                spec.getTrustedList().stream().map(SiteId::new).toList())));
    }

    public static Routine parse(ByteString bytes) {
        try {
            return decode(RoutineSpec.parseFrom(bytes));
        } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
            throw Problem.MALFORMED_MESSAGE
                    .with("a function cannot be read: " + e.getMessage())
                    .causedBy(e);
        }
    }

    private static RoutineSpec.Field encode(Routine.Field field) {
        return RoutineSpec.Field.newBuilder()
                .setName(field.name())
                .setType(ValueCodec.encodeType(field.type()))
                .build();
    }

    private static Routine.Field decode(RoutineSpec.Field field) {
        return new Routine.Field(field.getName(), ValueCodec.decodeType(field.getType()));
    }
}
