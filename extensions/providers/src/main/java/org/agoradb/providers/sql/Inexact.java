package org.agoradb.providers.sql;

/** Says that a source might not give Agora's answer to something, which the site must then compute itself. */
final class Inexact extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Inexact() {
        super(null, null, false, false);
    }

    static Inexact always() {
        return new Inexact();
    }

    static void unless(boolean exact) {
        if (!exact) {
            throw new Inexact();
        }
    }
}
