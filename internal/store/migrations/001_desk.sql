-- The same for both databases, but for the words in braces, which each dialect fills in.
-- Times are microseconds since 1970. Bodies are JSON. Experts are lower-cased.

-- One row, locked by every write: it hands out places, and says what a process must reload.
CREATE TABLE head (
    place      BIGINT NOT NULL,
    tickets    BIGINT NOT NULL,
    settings   BIGINT NOT NULL,
    model      BIGINT NOT NULL,
    activation BIGINT NOT NULL,
    trimmed    BIGINT NOT NULL
);
INSERT INTO head VALUES (0, 0, 0, 0, 0, 0);

CREATE TABLE documents (
    name TEXT PRIMARY KEY,
    body TEXT NOT NULL
);

CREATE TABLE tickets (
    number   {key},
    id       TEXT NOT NULL UNIQUE,
    place    BIGINT NOT NULL,
    status   TEXT NOT NULL,
    stage    TEXT NOT NULL,
    expert   TEXT NOT NULL,
    due      BIGINT,
    ended    BIGINT,
    body     TEXT NOT NULL,
    -- Whose pause stops its clocks: whoever has it or, if nobody does, whom it is meant for.
    concerns TEXT NOT NULL DEFAULT ''
);
CREATE INDEX tickets_by_status ON tickets (status, number);
CREATE INDEX tickets_by_stage ON tickets (stage, number);
CREATE INDEX tickets_by_expert ON tickets (expert, status, number);
CREATE INDEX tickets_by_due ON tickets (due) WHERE due IS NOT NULL;
CREATE INDEX tickets_by_end ON tickets (ended) WHERE ended IS NOT NULL;
-- Counts each expert's load without reading a ticket.
CREATE INDEX tickets_by_load ON tickets (status, expert) WHERE status = 'open';

{search}

-- The log. Ticket 0 is the desk itself: its events are the audit log.
CREATE TABLE events (
    place  {key},
    ticket BIGINT NOT NULL,
    logged BIGINT NOT NULL,
    body   TEXT NOT NULL
);
CREATE INDEX events_by_ticket ON events (ticket, place);

-- What a model is to learn from the event at the same place.
CREATE TABLE lessons (
    place  {key},
    ticket BIGINT NOT NULL,
    body   TEXT NOT NULL
);

CREATE TABLE outcomes (
    ticket   {key},
    place    BIGINT NOT NULL,
    resolved BIGINT NOT NULL,
    resolver TEXT NOT NULL,
    trial    TEXT NOT NULL,
    hit      BIGINT NOT NULL,
    body     TEXT NOT NULL
);
CREATE INDEX outcomes_by_time ON outcomes (resolved);
CREATE INDEX outcomes_by_resolver ON outcomes (resolver, resolved);
CREATE INDEX outcomes_by_trial ON outcomes (trial, place) WHERE trial <> '';

CREATE TABLE models (
    id       {key},
    snapshot BIGINT NOT NULL,
    place    BIGINT NOT NULL,
    body     TEXT NOT NULL
);

CREATE TABLE chunks (
    snapshot BIGINT NOT NULL,
    part     BIGINT NOT NULL,
    written  BIGINT NOT NULL,
    bytes    {bytes} NOT NULL,
    PRIMARY KEY (snapshot, part)
);

CREATE TABLE actions (
    key    TEXT PRIMARY KEY,
    place  BIGINT NOT NULL,
    ticket BIGINT NOT NULL,
    state  TEXT NOT NULL,
    body   TEXT NOT NULL
);
CREATE INDEX actions_by_place ON actions (place);
CREATE INDEX actions_by_ticket ON actions (ticket);
CREATE INDEX actions_pending ON actions (place) WHERE state = 'pending';

-- Who is signed in to the console, by the hash of their cookie. A backup leaves them out.
CREATE TABLE sessions (
    hash    TEXT PRIMARY KEY,
    expires BIGINT NOT NULL,
    body    TEXT NOT NULL
);
