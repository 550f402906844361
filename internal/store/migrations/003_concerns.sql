-- Whose pause stops a ticket's clocks: whoever has it or, if nobody does, whom it is meant for.
ALTER TABLE tickets ADD COLUMN concerns TEXT NOT NULL DEFAULT '';
