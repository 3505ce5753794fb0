STRICT := -Xswiftc -warnings-as-errors
SWIFT_FILES = $(shell find . -name '*.swift' -type f -not -path '*/.build/*')
SHARED := Scripts/shared-build.sh
BENCHMARK := $(SHARED) release run --package-path Benchmarks Benchmark
# One each for a crash, a failing disk, a second process and a crash in mid-sync.
TELLING_TRIALS := killed-writing failing-disk processes killed-syncing

.PHONY: test check lint format features unit gtk apple apple-like newest packaging docs demo app sync-demo bench stress fuzz api sqlite
.NOTPARALLEL:

# What to run before each commit, and all that `.ci/run` does. It compiles the store twice: in the
# shared debug build, and for the stand-ins.
# The GTK tests spend most of their time waiting, so the stand-ins run beside them.
test: lint sqlite
	@mkdir -p .build
	$(MAKE) apple >.build/apple.log 2>&1 & apple=$$!; $(MAKE) gtk; gtk=$$?; \
	wait $$apple; apple=$$?; cat .build/apple.log; [ $$gtk = 0 ] && [ $$apple = 0 ]
	Scripts/stress.sh quick $(TELLING_TRIALS)

# The rest, for before an issue is resolved. Packaging goes first, to show that it needs no GTK.
check: packaging features apple-like docs
	Scripts/stress.sh quick --except $(TELLING_TRIALS)
	SWIFT="$(SHARED) release" Scripts/demo.sh lodz
	@if [ "$$(uname)" = Linux ]; then Scripts/couchdb.sh $(BENCHMARK) --rows 1000,2000 >/dev/null; \
	else echo "Skipped the benchmark: it reads /proc."; fi

lint:
	@swift format lint --strict --parallel $(SWIFT_FILES)
	@Scripts/layers.sh

format:
	@swift format --in-place --parallel $(SWIFT_FILES)

# The root package's tests without GTK, for a quick round. `gtk` runs them too.
unit: sqlite
	@Scripts/install.sh iso-codes
	swift test $(STRICT) $(ARGS)

gtk: sqlite
	@Scripts/install.sh iso-codes
	Scripts/test-gtk.sh $(ARGS)

apple: sqlite
	Scripts/test-apple-stand-ins.sh

apple-like: sqlite
	Scripts/test-apple-like.sh $(ARGS)

newest:
	Scripts/test-newest.sh $(ARGS)

features: sqlite
	Scripts/test-features-apart.sh

packaging: sqlite
	@Scripts/install.sh git zip unzip
	Scripts/test-packaging.sh
	Scripts/test-getting-started.sh

docs: sqlite
	Scripts/docs.sh

demo:
	@Scripts/demo.sh $(ARGS)

app:
	@Scripts/app.sh $(ARGS)

sync-demo:
	@Scripts/sync-demo.sh

bench: sqlite
	Scripts/couchdb.sh $(BENCHMARK) $(or $(ARGS),--chart Documentation/benchmark.svg)

stress: sqlite
	Scripts/stress.sh long
	ROSTER_MEMORY_SEEDS=1000 ROSTER_RELEASE_SEEDS=500 ROSTER_COUCHDB_SEEDS=50 Scripts/test-gtk.sh --filter ConvergenceTests
	ROSTER_TOTALS_SEEDS=60 ROSTER_ASSET_SEEDS=100 Scripts/test-gtk.sh --filter 'RandomTotalsTests|RandomAssetTests'
	ROSTER_START_STOP_ROUNDS=10000 Scripts/test-gtk.sh --filter StartStopTests
	Scripts/couchdb-cluster.sh $(SHARED) debug test --filter ClusterTests
	ROSTER_ICLOUD_SEEDS=200 Scripts/test-apple-stand-ins.sh --filter devicesConverge

fuzz: sqlite
	Scripts/fuzz.sh

# Lists the public symbols that have changed since the commit BASE, as an aid to writing CHANGELOG.md.
api: sqlite
	@Scripts/public-api.sh $(BASE)

sqlite:
	@Scripts/install.sh libsqlite3-dev sqlite3 zlib1g-dev libssl-dev
