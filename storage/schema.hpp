#pragma once

#include <array>

namespace shakedown {

/// Each takes a campaign's database from the format before it to the next.
inline constexpr std::array migrations{R"(
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE cursors (generator TEXT PRIMARY KEY, bundles INTEGER NOT NULL, cases INTEGER NOT NULL);
CREATE TABLE tallies (config TEXT PRIMARY KEY, checks INTEGER NOT NULL, not_run INTEGER NOT NULL, cause TEXT NOT NULL);
-- A hit's finding is NULL while it waits, and '' once it is dismissed. Its texts go when a finding claims it.
CREATE TABLE hits (id INTEGER PRIMARY KEY, case_number INTEGER NOT NULL, generator TEXT NOT NULL, config TEXT NOT NULL,
                   verdict TEXT NOT NULL, detail TEXT NOT NULL, source TEXT, fallback TEXT, expected_output TEXT,
                   expected_status INTEGER, run_seconds REAL NOT NULL, extra_flags TEXT NOT NULL,
                   position INTEGER NOT NULL, finding TEXT);
CREATE INDEX hits_by_finding ON hits (finding);
CREATE TABLE keys (key TEXT PRIMARY KEY, finding TEXT NOT NULL, last_case INTEGER NOT NULL);
CREATE TABLE findings (id TEXT PRIMARY KEY, fixed INTEGER NOT NULL, json TEXT NOT NULL);
)",
                                       R"(
CREATE TABLE lessons (bundle INTEGER PRIMARY KEY, cbor BLOB NOT NULL);
CREATE TABLE benchmarks (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
)",
                                       R"(
-- A hit from a written test has its id, and `extra_flags` are then all its flags.
ALTER TABLE hits ADD COLUMN test TEXT NOT NULL DEFAULT '';
ALTER TABLE hits ADD COLUMN arguments TEXT NOT NULL DEFAULT '';
ALTER TABLE hits ADD COLUMN input BLOB NOT NULL DEFAULT '';
CREATE INDEX hits_by_test ON hits (test, config) WHERE test != '';
CREATE INDEX hits_by_config ON hits (config, finding);

-- What lists show of a finding, and what people have said of it. `found` is Unix time, and NULL if it is not known.
CREATE TABLE headings (id TEXT PRIMARY KEY, kind TEXT, signature TEXT, config TEXT, target TEXT, fixed INTEGER, found REAL,
                       state TEXT NOT NULL DEFAULT 'new', note TEXT NOT NULL DEFAULT '');
INSERT INTO headings (id, kind, signature, config, target, fixed)
  SELECT id, json ->> 'kind', json ->> 'signature', json ->> 'config', json ->> 'target', fixed FROM findings ORDER BY rowid;
CREATE TRIGGER finding_added AFTER INSERT ON findings BEGIN
  INSERT INTO headings (id, found) VALUES (new.id, unixepoch());
  UPDATE findings SET fixed = fixed WHERE id = new.id;
END;
CREATE TRIGGER finding_changed AFTER UPDATE ON findings BEGIN
  UPDATE headings SET kind = new.json ->> 'kind', signature = new.json ->> 'signature', config = new.json ->> 'config',
                      target = new.json ->> 'target', fixed = new.fixed WHERE id = new.id;
END;

-- A sample every few seconds of a run: the campaign's checks, those a second since the last sample, and the seconds left.
CREATE TABLE progress (time REAL NOT NULL, checks INTEGER NOT NULL, rate REAL NOT NULL, seconds_left REAL);
-- This machine's boards. A campaign leaves alone those that are out.
CREATE TABLE devices (name TEXT PRIMARY KEY, target TEXT NOT NULL, trouble TEXT NOT NULL, is_out INTEGER NOT NULL);

CREATE TABLE runs (id INTEGER PRIMARY KEY, started REAL NOT NULL, planned INTEGER NOT NULL, json TEXT NOT NULL);
CREATE TABLE results (run INTEGER, suite TEXT, test TEXT, config TEXT, status TEXT NOT NULL, detail TEXT NOT NULL,
                      input TEXT NOT NULL, log TEXT NOT NULL, seconds REAL NOT NULL,
                      PRIMARY KEY (run, suite, test, config)) WITHOUT ROWID;
CREATE INDEX results_by_status ON results (run, status) WHERE status != 'passed';
CREATE TABLE counts (run INTEGER, suite TEXT, config TEXT, status TEXT, count INTEGER NOT NULL,
                     PRIMARY KEY (run, suite, config, status)) WITHOUT ROWID;
-- Every test that has a result, so that a search by name need not read the results.
CREATE TABLE tests (suite TEXT, test TEXT, PRIMARY KEY (suite, test)) WITHOUT ROWID;
CREATE TRIGGER result_added AFTER INSERT ON results BEGIN
  INSERT INTO tests VALUES (new.suite, new.test) ON CONFLICT DO NOTHING;
  INSERT INTO counts VALUES (new.run, new.suite, new.config, new.status, 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER result_changed AFTER UPDATE ON results BEGIN
  UPDATE counts SET count = count - 1 WHERE (run, suite, config, status) = (old.run, old.suite, old.config, old.status);
  INSERT INTO counts VALUES (new.run, new.suite, new.config, new.status, 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;
)"};

} // namespace shakedown
