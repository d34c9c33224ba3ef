package org.agoradb.daemon.identity;

import com.google.protobuf.ByteString;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.interfaces.ECKey;

/** Signs with the EC and RSA keys that gRPC's TLS takes. */
final class Signatures {
    private Signatures() {}

    static String algorithm(Key key) {
        return key instanceof ECKey ? "SHA256withECDSA" : "SHA256withRSA";
    }

    static ByteString sign(ByteString content, PrivateKey key) {
        try {
            Signature signature = Signature.getInstance(algorithm(key));
            signature.initSign(key);
            signature.update(content.asReadOnlyByteBuffer());
            return ByteString.copyFrom(signature.sign());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    static boolean isRight(ByteString signed, ByteString content, PublicKey key) {
        try {
            Signature signature = Signature.getInstance(algorithm(key));
            signature.initVerify(key);
            signature.update(content.asReadOnlyByteBuffer());
            return signature.verify(signed.toByteArray());
        } catch (GeneralSecurityException malformed) {
            return false;
        }
    }
}
