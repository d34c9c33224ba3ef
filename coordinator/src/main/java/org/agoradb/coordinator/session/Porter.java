package org.agoradb.coordinator.session;

/** Says who a client is, and how much one user may ask at once. */
public interface Porter {
    /** Gives the user's name, from the call that is being served. */
    String admit(String claimedName, String password);

    int statementsPerUser();
}
