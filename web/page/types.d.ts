// What the server's calls answer.

type Params = Record<string, string | undefined>;
type Values = Record<string, string | number | undefined>;
type Child = Node | string | number | false | null | undefined | Child[];
type Page = (params: Params, status: Status) => Promise<Child>;

/** Results, by status. */
type Counts = Record<string, number | undefined>;
interface Sample { time: number | null; value: number }

interface Status {
  name: string; live: boolean; login: string; page_rows: number;
  rerun: { number: number; title: string; output: string; status: number | null };
}
interface Tally { label: string; checks: number; not_run: number; cause: string; findings: number; mismatches: number }
interface Heading {
  id: string; kind: string; signature: string; config: string; target: string; fixed: number; found: number | null;
  state: string; note: string;
}
interface Finding extends Heading {
  files: Record<string, string>; sources: string[]; states: string[]; hits: { label: string; count: number }[];
}
interface Run { id: number; started: number; planned: number; seed: string; suites: string[]; counts: Counts }
interface ResultRow { suite: string; test: string; config: string; detail: string }
interface Difference extends ResultRow { status_before: string }
interface Result extends ResultRow { status: string; seconds: number }
interface TestLock { test: string; holder: string; since: string; wanted_by: string[] }
interface TestFile { name: string; text: string; version: string; withheld: string; editable: boolean }
interface Test {
  run: number; suite: string; files: TestFile[]; lock: TestLock | null; trouble: string;
  results: (Result & { input: string; log: string; finding: string | null })[];
  history: { run: number; counts: Counts }[];
}
interface Concept { name: string; concepts: string[]; patterns: string[]; count: number; failing: number }
interface Graph {
  run: number; suite: string; suites: string[]; view: string; views: string[]; concepts: Concept[]; wanted: TestLock[];
  tests: { id: string; counts: Counts; lock: TestLock | null }[];
}
interface Health { name: string; trouble: string; is_out: boolean | number }
interface Device extends Health { target: string; tags?: string[] }
interface FarmWorker extends Health {
  version: string; jobs: number; busy: number; done: number; allows_commands: boolean; devices: Device[];
  compilers: Record<string, { version: string; hash: string }>; targets: Record<string, string>;
}
interface Estimate { ratio: number; low: number; high: number }
interface Level extends Estimate { origin: number; change: boolean }
interface Origin { label: string; date: string; config: string }
interface Comparison extends Estimate { workload: string; base: string; new: string; verdict: string; method: string }
interface Report { date: string; base: string; new: string; comparisons: Comparison[] }

interface Answers {
  status: Status;
  overview: {
    cases: number; waiting: number; open: number; fixed: number; untriaged: number; configs: Tally[];
    progress: { rate: number; seconds_left: number | null; seconds: number | null } | null;
    throughput: Sample[]; found: Sample[];
  };
  findings: { total: number; rows: (Heading & { hits: number })[]; kinds: string[]; targets: string[]; states: string[] };
  finding: Finding;
  runs: { total: number; rows: Run[] };
  run: Run & { rows: { suite: string; config: string; counts: Counts }[] };
  results: { rows: Result[]; more: boolean };
  comparison: {
    before: number; after: number; runs: number; limit: number; not_run: number; error: string;
    newly_failing: Difference[]; newly_passing: Difference[]; flaky: Difference[];
  };
  graph: Graph | null;
  test: Test;
  workers: { farm: string; trouble: string; workers: FarmWorker[] };
  devices: Device[];
  benchmarks: {
    target: string; targets: string[]; metric: string; metrics: string[]; latest: Report | null;
    series: { workload: string; points: Level[] }[]; origins: Origin[];
  } | null;
}
