-- Who is signed in to the console, by the hash of their cookie. A backup leaves them out.
CREATE TABLE sessions (
    hash    TEXT PRIMARY KEY,
    expires BIGINT NOT NULL,
    body    TEXT NOT NULL
);

-- Counts each expert's load without reading a ticket.
CREATE INDEX tickets_by_load ON tickets (status, expert) WHERE status = 'open';
