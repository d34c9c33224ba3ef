package org.agoradb.testing;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors;
import com.google.protobuf.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Changes one field of a message, at any depth, to something that its sender would not have put there. */
final class Damage {
    private static final List<Long> NUMBERS =
            List.of(-1L, 0L, 1L, 2L, 3L, 7L, 1000L, (long) Integer.MAX_VALUE, Long.MIN_VALUE);
    private static final List<String> TEXTS =
            List.of("", "x", "ADD", "SUM", "LEFT", "TEXT", "DATE", "'); DROP TABLE t; --");

    private record Spot(Message.Builder owner, Descriptors.FieldDescriptor field) {}

    private Damage() {}

    static void inflict(Message.Builder message, Random random) {
        List<Spot> spots = new ArrayList<>();
        gather(message, spots);
        Spot spot = spots.get(random.nextInt(spots.size()));
        Message.Builder owner = spot.owner;
        Descriptors.FieldDescriptor field = spot.field;
        if (random.nextInt(5) == 0) {
            owner.clearField(field);
        } else if (!field.isRepeated()) {
            Descriptors.OneofDescriptor choice = field.getRealContainingOneof();
            Descriptors.FieldDescriptor set = choice != null && random.nextBoolean()
                    ? choice.getField(random.nextInt(choice.getFieldCount()))
                    : field;
            owner.setField(set, nonsense(owner, set, random));
        } else if (random.nextBoolean()) {
            owner.addRepeatedField(field, nonsense(owner, field, random));
        } else {
            owner.setRepeatedField(
                    field, random.nextInt(owner.getRepeatedFieldCount(field)), nonsense(owner, field, random));
        }
    }

    private static void gather(Message.Builder message, List<Spot> spots) {
        for (Descriptors.FieldDescriptor field : message.getAllFields().keySet()) {
            spots.add(new Spot(message, field));
            boolean nests = field.getJavaType() == Descriptors.FieldDescriptor.JavaType.MESSAGE;
            if (nests && !field.isRepeated()) {
                gather(message.getFieldBuilder(field), spots);
            } else if (nests) {
                IntStream.range(0, message.getRepeatedFieldCount(field))
                        .forEach(i -> gather(message.getRepeatedFieldBuilder(field, i), spots));
            }
        }
    }

    private static Object nonsense(Message.Builder owner, Descriptors.FieldDescriptor field, Random random) {
        Long number = NUMBERS.get(random.nextInt(NUMBERS.size()));
        String text = TEXTS.get(random.nextInt(TEXTS.size()));
        return switch (field.getJavaType()) {
            case INT -> number.intValue();
            case LONG -> number;
            case FLOAT -> number.floatValue();
            case DOUBLE -> random.nextBoolean() ? Double.NaN : number.doubleValue();
            case BOOLEAN -> random.nextBoolean();
            case STRING -> text;
            case BYTE_STRING -> ByteString.copyFromUtf8(text);
            case ENUM ->
                field.getEnumType()
                        .getValues()
                        .get(random.nextInt(field.getEnumType().getValues().size()));
            case MESSAGE -> owner.newBuilderForField(field).build();
        };
    }
}
