package org.agoradb.testing;

import com.dylibso.chicory.wabt.Wat2Wasm;
import java.util.HexFormat;

/** Modules for tests, assembled from WebAssembly's text form. */
final class Wat {
    static final String MEMORY = """
        (memory 1)
        (func (export "agora_buffer") (param i32) (result i32) (i32.const 1024))""";

    private Wat() {}

    /** The end of a {@code CREATE FUNCTION}, for a module of these fields. */
    static String body(String... fields) {
        return " LANGUAGE WASM AS X'"
                + HexFormat.of().formatHex(Wat2Wasm.parse("(module " + String.join("\n", fields) + ")")) + "'";
    }

    /** Creates a function from {@code BIGINT} to {@code BIGINT}, whose parameter is {@code $x}. */
    static String numeric(String name, String code, String... otherFields) {
        return "CREATE OR REPLACE FUNCTION " + name + "(x BIGINT) RETURNS BIGINT"
                + body(
                        String.join(" ", otherFields),
                        "(func $self (export \"" + name.replaceFirst(".*\\.", "") + "\") (param $x i64) (result i64) "
                                + code + ")");
    }

    static String times(String name, int factor) {
        return numeric(name, "(i64.mul (local.get $x) (i64.const " + factor + "))");
    }
}
