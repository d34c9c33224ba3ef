package org.agoradb.security;

import com.google.protobuf.ByteString;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.text.Normalizer;
import org.agoradb.core.error.Problem;
import org.agoradb.proto.PasswordHash;
import org.bouncycastle.crypto.generators.Argon2BytesGenerator;
import org.bouncycastle.crypto.params.Argon2Parameters;

/** Salted Argon2id, at the cost that OWASP recommends. A hash carries its cost, so that it can be raised. */
final class Passwords {
    private static final int LONGEST = 1024;
    private static final int SALT_BYTES = 16;
    private static final int HASH_BYTES = 32;

    /** Takes as long to check as any other, and matches nothing. */
    static final PasswordHash NONE =
            PasswordHash.newBuilder().setMemoryKib(19 * 1024).setPasses(2).build();

    private Passwords() {}

    static PasswordHash hash(String password) {
        if (password.length() > LONGEST) {
            throw Problem.PAST_LIMIT.with("a password may have at most " + LONGEST + " characters");
        }
        byte[] salt = new byte[SALT_BYTES];
        new SecureRandom().nextBytes(salt);
        PasswordHash salted =
                NONE.toBuilder().setSalt(ByteString.copyFrom(salt)).build();
        return salted.toBuilder()
                .setHash(ByteString.copyFrom(derive(password, salted)))
                .build();
    }

    static boolean matches(String password, PasswordHash known) {
        return password.length() <= LONGEST
                && MessageDigest.isEqual(
                        derive(password, known), known.getHash().toByteArray());
    }

    private static byte[] derive(String password, PasswordHash cost) {
        Argon2BytesGenerator generator = new Argon2BytesGenerator();
        generator.init(new Argon2Parameters.Builder(Argon2Parameters.ARGON2_id)
                .withMemoryAsKB(cost.getMemoryKib())
                .withIterations(cost.getPasses())
                .withSalt(cost.getSalt().toByteArray())
                .build());
        byte[] hash = new byte[HASH_BYTES];
        generator.generateBytes(
                Normalizer.normalize(password, Normalizer.Form.NFKC).getBytes(StandardCharsets.UTF_8), hash);
        return hash;
    }
}
