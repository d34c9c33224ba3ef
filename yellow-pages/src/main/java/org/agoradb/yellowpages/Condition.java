package org.agoradb.yellowpages;

import java.util.ArrayList;
import java.util.List;

/** One test of one property of an advertisement. */
public sealed interface Condition {
    String property();

    record Is(String property, String text) implements Condition {
        @Override
        public String toString() {
            return property + " = '" + text.replace("'", "''") + "'";
        }
    }

    /** Both ends are included, and either may be infinite. */
    record Within(String property, double least, double most) implements Condition {
        public Within {
            // A sorted map would tell zero from minus zero.
            least += 0.0;
            most += 0.0;
        }

        boolean contains(double number) {
            return least <= number && number <= most;
        }

        @Override
        public String toString() {
            if (least == most) {
                return property + " = " + spelled(least);
            }
            List<String> ends = new ArrayList<>();
            if (Double.isFinite(least)) {
                ends.add(end(">", least, Math.nextDown(least)));
            }
            if (Double.isFinite(most)) {
                ends.add(end("<", most, Math.nextUp(most)));
            }
            return String.join(" AND ", ends);
        }

        private static String spelled(double number) {
            return number == (long) number && Math.abs(number) < 1e15
                    ? Long.toString((long) number)
                    : Double.toString(number);
        }

        /** A strict bound is kept as the next number, which is the longer to write. */
        private String end(String operator, double included, double excluded) {
            String strict = operator + " " + spelled(excluded);
            String loose = operator + "= " + spelled(included);
            return property + " " + (strict.length() + 1 < loose.length() ? strict : loose);
        }
    }
}
