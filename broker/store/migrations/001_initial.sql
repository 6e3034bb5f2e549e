-- Times are Unix milliseconds. An absent value is '' or 0, never NULL.

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

CREATE TABLE profiles (
    ref             TEXT PRIMARY KEY,
    name            TEXT NOT NULL,
    display_name    TEXT NOT NULL,
    kind            TEXT NOT NULL,
    group_name      TEXT NOT NULL,
    creator         TEXT NOT NULL,
    identity        TEXT NOT NULL,
    locator         TEXT NOT NULL,
    launch_token    TEXT NOT NULL,
    browser         TEXT NOT NULL,
    run             TEXT NOT NULL,
    paused          INTEGER NOT NULL,
    killed          INTEGER NOT NULL,
    killed_by_agent INTEGER NOT NULL,
    assigned_at     INTEGER NOT NULL
) STRICT;

CREATE TABLE clients (
    name      TEXT PRIMARY KEY,
    remote    INTEGER NOT NULL,
    paused    INTEGER NOT NULL,
    revoked   INTEGER NOT NULL,
    last_seen INTEGER NOT NULL,
    tool_sets TEXT NOT NULL
) STRICT;

CREATE TABLE tokens (
    digest TEXT PRIMARY KEY,
    client TEXT NOT NULL
) STRICT;

CREATE TABLE grants (
    client     TEXT NOT NULL,
    profile    TEXT NOT NULL,
    group_name TEXT NOT NULL,
    scripts    INTEGER NOT NULL,
    data       INTEGER NOT NULL,
    PRIMARY KEY (client, profile, group_name)
) STRICT;

CREATE TABLE allowances (
    client  TEXT NOT NULL,
    kind    TEXT NOT NULL,
    profile TEXT NOT NULL,
    subject TEXT NOT NULL,
    PRIMARY KEY (client, kind, profile, subject)
) STRICT;

CREATE TABLE rules (
    site    TEXT NOT NULL,
    profile TEXT NOT NULL,
    verdict TEXT NOT NULL,
    PRIMARY KEY (site, profile)
) STRICT;

CREATE TABLE folders (
    path TEXT PRIMARY KEY
) STRICT;

CREATE TABLE sessions (
    ref       TEXT PRIMARY KEY,
    client    TEXT NOT NULL,
    name      TEXT NOT NULL,
    parent    TEXT NOT NULL,
    lineage   TEXT NOT NULL,
    lapsed_at INTEGER NOT NULL
) STRICT;

CREATE TABLE workspaces (
    ref        TEXT PRIMARY KEY,
    profile    TEXT NOT NULL,
    owner      TEXT NOT NULL,
    task       TEXT NOT NULL,
    parent     TEXT NOT NULL,
    window_id  TEXT NOT NULL,
    group_id   TEXT NOT NULL,
    paused     INTEGER NOT NULL,
    stopped    INTEGER NOT NULL,
    ending     TEXT NOT NULL,
    updated_at INTEGER NOT NULL
) STRICT;

CREATE TABLE tabs (
    ref         TEXT PRIMARY KEY,
    profile     TEXT NOT NULL,
    workspace   TEXT NOT NULL,
    browser_id  TEXT NOT NULL,
    source      TEXT NOT NULL,
    shared_site TEXT NOT NULL,
    read_only   INTEGER NOT NULL,
    handed_over INTEGER NOT NULL,
    activated   INTEGER NOT NULL,
    held_since  INTEGER NOT NULL,
    next_ref    INTEGER NOT NULL
) STRICT;

CREATE TABLE tickets (
    ref          TEXT PRIMARY KEY,
    tool         TEXT NOT NULL,
    client       TEXT NOT NULL,
    session      TEXT NOT NULL,
    profile      TEXT NOT NULL,
    workspace    TEXT NOT NULL,
    tab          TEXT NOT NULL,
    key          TEXT NOT NULL,
    digest       TEXT NOT NULL,
    state        TEXT NOT NULL,
    delivered    INTEGER NOT NULL,
    steps        INTEGER NOT NULL,
    begun        INTEGER NOT NULL,
    closed       INTEGER NOT NULL,
    submitted_at INTEGER NOT NULL,
    started_at   INTEGER NOT NULL,
    finished_at  INTEGER NOT NULL,
    arguments    TEXT NOT NULL,
    outcome      TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX tickets_by_key ON tickets (client, key) WHERE key != '';
CREATE INDEX tickets_unfinished ON tickets (finished_at) WHERE finished_at = 0;
CREATE INDEX tickets_by_workspace ON tickets (workspace) WHERE arguments != '';

CREATE TABLE events (
    id      INTEGER PRIMARY KEY,
    at      INTEGER NOT NULL,
    kind    TEXT NOT NULL,
    client  TEXT NOT NULL,
    profile TEXT NOT NULL,
    site    TEXT NOT NULL,
    detail  TEXT NOT NULL,
    outcome TEXT NOT NULL
) STRICT;
CREATE INDEX events_by_time ON events (at);
CREATE INDEX events_by_client ON events (client);
CREATE INDEX events_by_profile ON events (profile);
