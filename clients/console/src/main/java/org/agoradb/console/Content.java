package org.agoradb.console;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The body of a response. */
record Content(String type, ByteString bytes) {
    private static final Pattern FILE = Pattern.compile("/([a-z]+)\\.([a-z]+)");
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "svg", "image/svg+xml");

    static Content text(String text) {
        return new Content("text/plain; charset=utf-8", ByteString.copyFromUtf8(text));
    }

    /** One of the files that make up the pages. */
    static Optional<Content> file(String path) throws IOException {
        Matcher name = FILE.matcher(path);
        String type = name.matches() ? TYPES.get(name.group(2)) : null;
        if (type == null) {
            return Optional.empty();
        }
        try (InputStream in = Content.class.getResourceAsStream("pages" + path)) {
            return in == null ? Optional.empty() : Optional.of(new Content(type, ByteString.readFrom(in)));
        }
    }
}
