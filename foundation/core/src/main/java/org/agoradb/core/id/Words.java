package org.agoradb.core.id;

import java.util.Set;

/** The words that cannot be names unless they are quoted: those that PostgreSQL reserves. */
public final class Words {
    private static final Set<String> RESERVED = Set.of("""
            all analyse analyze and any array as asc asymmetric authorization binary both case cast check collate \
            collation column concurrently constraint create cross current_catalog current_date current_role \
            current_schema current_time current_timestamp current_user default deferrable desc distinct do else end \
            except false fetch for foreign freeze from full grant group having ilike in initially inner intersect \
            into is isnull join lateral leading left like limit localtime localtimestamp natural not notnull null \
            offset on only or order outer overlaps placing primary references returning right select session_user \
            similar some symmetric table tablesample then to trailing true union unique user using variadic verbose \
            when where window with""".split(" "));

    private Words() {}

    public static boolean isReserved(String lowerCaseWord) {
        return RESERVED.contains(lowerCaseWord);
    }

    /** A name as it must be written in a statement. */
    public static String quoted(String name) {
        return name.matches("[a-z_][a-z0-9_]*") && !isReserved(name) ? name : '"' + name.replace("\"", "\"\"") + '"';
    }
}
