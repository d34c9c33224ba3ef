package org.agoradb.console;

import java.util.List;

/**
 * Statements that a page wants run.
 *
 * @param id the page's own name for them, by which it can cancel them
 * @param parameters for each of the statements
 * @param budget a curve, or {@code none}
 * @param typed whether the user typed them, and so is shown their cost and only their first rows
 */
record Errand(String id, String sql, List<String> parameters, String budget, boolean typed) {}
