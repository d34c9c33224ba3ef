package org.agoradb.yellowpages;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.agoradb.proto.Advertisement;

/** Makes and reads the attributes of advertisements. */
public final class Attributes {
    /** The one site that may use a coupon. */
    public static final String BUYER = "buyer";

    /** A site that has paid for a contract. */
    public static final String HELD_BY = "held_by";

    private Attributes() {}

    public static Advertisement.Attribute of(String name, String text) {
        return Advertisement.Attribute.newBuilder().setName(name).setText(text).build();
    }

    public static Advertisement.Attribute of(String name, double number) {
        return Advertisement.Attribute.newBuilder()
                .setName(name)
                .setNumber(number)
                .build();
    }

    /** As a rule would test for it. */
    public static String spelled(Advertisement.Attribute attribute) {
        return (attribute.hasText()
                        ? new Condition.Is(attribute.getName(), attribute.getText())
                        : new Condition.Within(attribute.getName(), attribute.getNumber(), attribute.getNumber()))
                .toString();
    }

    public static List<String> texts(Advertisement advertisement, String name) {
        return named(advertisement, name)
                .filter(Advertisement.Attribute::hasText)
                .map(Advertisement.Attribute::getText)
                .toList();
    }

    public static Optional<Double> number(Advertisement advertisement, String name) {
        return named(advertisement, name)
                .filter(Advertisement.Attribute::hasNumber)
                .map(Advertisement.Attribute::getNumber)
                .findFirst();
    }

    private static Stream<Advertisement.Attribute> named(Advertisement advertisement, String name) {
        return advertisement.getAttributesList().stream()
                .filter(attribute -> attribute.getName().equals(name));
    }
}
