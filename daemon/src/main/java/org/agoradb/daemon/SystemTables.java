package org.agoradb.daemon;

import java.util.ArrayList;
import java.util.List;
import org.agoradb.catalog.Catalog;
import org.agoradb.coordinator.system.AccessTables;
import org.agoradb.coordinator.system.Disclosures;
import org.agoradb.coordinator.system.FederationTables;
import org.agoradb.coordinator.system.FunctionTables;
import org.agoradb.coordinator.system.InformationSchema;
import org.agoradb.coordinator.system.PagesTables;
import org.agoradb.core.command.Publisher;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.security.Roster;
import org.agoradb.transactions.Transactions;
import org.agoradb.yellowpages.YellowPages;

/** All the tables of the schemas {@code agora} and {@code information_schema}. */
final class SystemTables {
    private SystemTables() {}

    static List<SystemTable> of(
            YellowPages pages,
            Disclosures disclosures,
            Catalog catalog,
            Transactions transactions,
            Roster roster,
            Publisher publisher) {
        List<SystemTable> tables = new ArrayList<>();
        tables.add(PagesTables.sites(pages));
        tables.add(PagesTables.subscriptions(pages));
        disclosures
                .tables()
                .forEach(table -> tables.add(
                        table.name().name().equals(PagesTables.ADVERTISEMENTS)
                                ? PagesTables.advertisements(pages, table)
                                : table));
        tables.add(FederationTables.fragments(catalog));
        tables.add(FederationTables.schemas(catalog));
        tables.add(FederationTables.transactions(transactions.oversight()));
        tables.add(FunctionTables.functions(catalog));
        tables.addAll(AccessTables.of(roster, catalog));
        tables.addAll(InformationSchema.of(catalog, tables));
        tables.add(FederationTables.definitions(catalog, roster, publisher, tables));
        return tables;
    }
}
