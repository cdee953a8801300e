"""Every row of the benchmark: its title, its unit, and what gamekit aims for."""

import math
from dataclasses import dataclass
from typing import Optional

RIVALS = {
    "arrays": "plain arrays",
    "entt": "EnTT",
    "entt-view": "EnTT view",
    "entt-group": "EnTT owning group",
    "entt-4-groups": "EnTT with four groups",
    "2-stores": "2 stores",
    "direct": "direct put",
    "flat": "flat members",
    "by-hand": "a loop written by hand",
    "one-shape": "one shape",
    "vectors": "a vector for each member",
    "no-tiles": "the movers alone",
    "few-tiles": "10,000 tiles",
    "changes": "1.5 snapshots and the changes",
    "map": "std::unordered_map",
    "spread": "as many edges among many hubs",
    "component": "one more component",
    "hand-grid": "a hand-written grid",
    "sort": "collecting and sorting",
    "heap": "a heap in a context",
    "vector": "the same numbers in a vector",
    "poll": "the poll alone",
    "typed": "the typed query",
}


def name_of(contender):
    return RIVALS.get(contender, contender)


@dataclass(frozen=True)
class Faster:
    """The rival's cost is at least `factor` times gamekit's. With no factor, the ratio is only reported."""

    rival: str
    factor: Optional[float] = None
    factor_at_a_million: Optional[float] = None

    def describe(self):
        if self.factor is None:
            return f"speed against {name_of(self.rival)} (no target)"
        text = "faster" if self.factor == 1 else f"{self.factor:g}x faster"
        exception = f" ({self.factor_at_a_million:g}x at a million)" if self.factor_at_a_million else ""
        return f"{text} than {name_of(self.rival)}{exception}"

    def judge(self, costs, size):
        """Returns the figure as text, and whether it meets the target: None if there is none."""
        ratio = costs[self.rival] / costs["gamekit"]
        factor = self.factor_at_a_million if self.factor_at_a_million and size >= 1_000_000 else self.factor
        # Rounded against gamekit, so that a miss never reads like the target.
        return f"{math.floor(ratio * 100) / 100:.2f}x", None if factor is None else ratio >= factor


@dataclass(frozen=True)
class Within:
    """gamekit's cost is at most `factor` times the rival's."""

    rival: str
    factor: float
    up_to: Optional[int] = None  # larger sizes are only reported

    def describe(self):
        return f"within {self.factor:g}x of {name_of(self.rival)}" + (f" (up to {self.up_to:,})" if self.up_to else "")

    def judge(self, costs, size):
        ratio = costs["gamekit"] / costs[self.rival]
        return f"{math.ceil(ratio * 100) / 100:.2f}x", None if self.up_to and size > self.up_to else ratio <= self.factor


@dataclass(frozen=True)
class AtMostBytes:
    """gamekit uses at most `limit` bytes, or another unit of them, for each item."""

    limit: int
    unit: str = "bytes"

    def describe(self):
        return f"{self.limit:,} {self.unit} or less"

    def judge(self, costs, _size):
        return f"{math.ceil(costs['gamekit'] * 10) / 10:,.1f}", costs["gamekit"] <= self.limit


class Row:
    def __init__(self, title, *targets, unit="ns"):
        self.title, self.targets, self.unit = title, targets, unit


ALL_MATCH = (Within("arrays", 1.3), Faster("entt-group", 1.5), Faster("entt-view", 5))
SCATTERED = Within("arrays", 2.6, up_to=100_000)
RESTORE = (Within("memcpy", 4), Faster("entt", 10))

ROWS = {
    "iteration/fresh": Row("iterate, all match", *ALL_MATCH),
    "iteration/worst-placed": Row("iterate, all match, worst of 8 placements", Within("arrays", 1.2, up_to=100_000)),
    "iteration/churned": Row("iterate, after replacing half three times", *ALL_MATCH),
    "iteration/mixed-50": Row("iterate, mixed shapes, 50% match", Within("arrays", 1.5)),
    "iteration/mixed-10": Row("iterate, mixed shapes, 10% match", Within("arrays", 1.5)),
    # With only a hundred matches, starting a query takes as long as the work.
    "iteration/mixed-1": Row("iterate, mixed shapes, 1% match", Within("arrays", 1.5)),
    "iteration/put-all": Row("iterate, put later on all", Faster("entt-view", 5)),
    "iteration/put-80": Row("iterate, put later on 80%", SCATTERED),
    "iteration/put-50": Row("iterate, put later on 50%", SCATTERED, Faster("entt-view", 2)),
    "iteration/put-10": Row("iterate, put later on 10%", Faster("entt-view", 1.3)),
    "iteration/put-10-smaller": Row("the same, with six tenths of the entities", Faster("entt-view", 1.8)),
    "iteration/put-1": Row("iterate, put later on 1%", Faster("entt-view", 1.3)),
    "iteration/thinned-2": Row("iterate, after disposing 2%", Within("arrays", 1.8, up_to=100_000)),
    "iteration/thinned-20": Row("iterate, after disposing 20%", SCATTERED),
    "iteration/thinned-50": Row("iterate, after disposing 50%", SCATTERED, Faster("entt-view", 2)),
    "replacing/fresh": Row("replace 1% between passes: all match", Faster("entt-view")),
    "replacing/thinned-2": Row("replace 1% between passes: 2% disposed", Faster("entt-view")),
    "replacing/thinned-20": Row("replace 1% between passes: 20% disposed", Faster("entt-view")),
    "replacing/thinned-50": Row("replace 1% between passes: 50% disposed", Faster("entt-view")),
    "replacing/put-80": Row("replace 1% between passes: put later on 80%", Faster("entt-view")),
    "replacing/put-50": Row("replace 1% between passes: put later on 50%", Faster("entt-view")),
    "replacing/put-10": Row("replace 1% between passes: put later on 10% of six tenths", Faster("entt-view")),
    "debug/iterate": Row("iterate at -O0", Faster("entt-view", 10)),
    "structure/spawn": Row("spawn", Faster("entt", 2)),
    "structure/create": Row("createEntity and two puts", Within("entt", 2)),
    "structure/dispose-in-order": Row("dispose in spawn order", Faster("entt", 2)),
    "structure/dispose-random": Row("dispose in random order", Faster("entt", 2)),
    "structure/dispose-200-stores": Row("dispose with 200 stores", Within("2-stores", 1.2)),
    "access/get": Row("random get", Faster("entt", 1.2), Faster("entt-view")),
    "access/remove-put": Row("random remove, then put", Faster("entt", 1.5, factor_at_a_million=1)),
    "access/deferred-put": Row("deferred put and flush", Within("direct", 4)),
    "frame/whole": Row("a whole frame", Faster("entt-view", 3), Faster("entt-group", 1), Faster("entt-4-groups", 1)),
    "parallel/each": Row("eachParallel on two threads", Faster("each", 1.7)),
    "systems/frame": Row("a heavier frame on two threads", Faster("serial", 1.6)),
    "systems/overlap-only": Row("the same, without eachParallel", Faster("serial")),
    "systems/empty": Row("each of 200 empty systems on two threads", AtMostBytes(1000, "ns")),
    "systems/empty-tangled": Row("the same, sharing 20 keys", AtMostBytes(1000, "ns")),
    "state/capture": Row("capture", Within("memcpy", 4)),
    "state/restore": Row("restore", *RESTORE),
    "state/restore-replaced": Row("restore, after replacing 1%", *RESTORE),
    "state/instantiate": Row("instantiate", Within("spawn", 1.5)),
    # These and the polls read the holes too, and ids, records and links. memcpy and memcmp cover live values alone.
    "checksum/world": Row("checksum of a World", Within("memcpy", 6)),
    "checksum/snapshot": Row("checksum of a Snapshot", Within("memcpy", 6)),
    "checksum/thinned-world": Row("checksum after disposing 2%", Within("memcpy", 6)),
    "checksum/lived-world": Row("checksum with definitions, children and 20% disposed", Within("memcpy", 6)),
    "checksum/lived-snapshot": Row("the same, of a Snapshot", Within("memcpy", 6)),
    "clones/single": Row("clone", Within("instantiate", 2)),
    "clones/family": Row("clone a parent with four children", Within("instantiate", 2)),
    "tracking/unchanged": Row("poll, nothing changed", Within("memcmp", 1.5)),
    "tracking/changed-1": Row("poll, 1% changed", Within("memcmp", 3)),
    "tracking/changed-all": Row("poll, all changed", Within("query", 4)),
    "tracking/thinned-unchanged": Row("poll after disposing 20%, nothing changed", Within("memcmp", 1.5)),
    "tracking/thinned-changed-1": Row("poll after disposing 20%, 1% changed", Within("memcmp", 3)),
    "tracking/thinned-changed-all": Row("poll after disposing 20%, all changed", Within("query", 4)),
    "objects/capture": Row("capture objects with a class, two local components and an effect", Within("by-hand", 3)),
    "objects/capture-changed": Row("the same, with 5% given another effect since the last", Within("by-hand", 3)),
    "objects/restore": Row("restore those objects", Within("by-hand", 3)),
    "families/top-down": Row("eachTopDown transform pass", Within("arrays", 3)),
    "families/top-down-moved": Row("the same, with 1% reparented since the last", Within("arrays", 6)),
    "families/reparent": Row("build and dispose families by reparent", Within("flat", 3)),
    "families/definition": Row("build and dispose families by a definition", Within("flat", 3)),
    "families/capture": Row("capture families", Within("flat", 2)),
    "families/restore": Row("restore families", Within("flat", 2)),
    # Each also edits its target's list of sources, which at a million is seldom in the cache. put writes in one place.
    "relations/relate": Row("relate", Within("put", 5)),
    "relations/unrelate": Row("unrelate", Within("put", 5)),
    "relations/target": Row("random targetOf", Within("get", 1.5)),
    "relations/sources": Row("walk sourcesOf", Within("vectors", 3)),
    "relations/capture": Row("capture with a relation on every member", Within("component", 2)),
    "relations/restore": Row("restore with a relation on every member", Within("component", 2)),
    "shapes/many-world": Row("6,000 members in 2,000 shapes: World", AtMostBytes(60_000, "KB"), unit="KB"),
    "shapes/many-snapshot": Row("6,000 members in 2,000 shapes: snapshot", AtMostBytes(5000, "KB"), unit="KB"),
    "shapes/many-capture": Row("6,000 members in 2,000 shapes: capture", Within("one-shape", 15), unit="µs"),
    "shapes/many-restore": Row("6,000 members in 2,000 shapes: restore", Within("one-shape", 15), unit="µs"),
    "shapes/burst-snapshot": Row("2 members left of 2 million: snapshot", AtMostBytes(1000, "KB"), unit="KB"),
    "shapes/burst-capture": Row("2 members left of 2 million: capture", unit="µs"),
    "shapes/burst-restore": Row("2 members left of 2 million: restore", unit="µs"),
    "shapes/small-world": Row("20 members in 5 shapes: World", AtMostBytes(100, "KB"), unit="KB"),
    "shapes/small-snapshot": Row("20 members in 5 shapes: snapshot", AtMostBytes(16, "KB"), unit="KB"),
    "net/bytes": Row("a snapshot on the wire", Within("values", 1.3), unit="bytes"),
    "net/encode": Row("encode a snapshot", Within("memcpy", 10)),
    # It checks every byte, and builds ids and records as well as values.
    "net/decode": Row("decode a snapshot", Within("memcpy", 8)),
    "net/rollback": Row("a session's frame that rolls back 8 ticks", Within("memcpy", 12)),
    "spatial/update": Row("update a Grid, all moved", Within("hand-grid", 1.2), Faster("nanoflann", 1)),
    "spatial/within": Row("within", Faster("hand-grid"), Faster("nanoflann", 1)),
    "spatial/pairs": Row("eachPair", Faster("hand-grid"), Faster("nanoflann", 1)),
    "spatial/nearest": Row("nearest 8", Faster("nanoflann", 1)),
    "spatial/3d-update": Row("update in 3D", Within("hand-grid", 1.2), Faster("nanoflann", 1)),
    "spatial/3d-within": Row("within in 3D", Faster("nanoflann", 1)),
    "spatial/3d-nearest": Row("nearest 8 in 3D", Faster("nanoflann", 1)),
    "spatial/towns-update": Row("update, 16 distant crowds", Faster("nanoflann", 1)),
    "spatial/towns-within": Row("within, 16 distant crowds", Faster("nanoflann", 1)),
    "spatial/towns-nearest": Row("nearest 8, 16 distant crowds", Faster("nanoflann", 1)),
    "spatial/follow": Row("update a Grid from a tracker, 10 moved", Faster("poll"), unit="µs"),
    "still/capture": Row("capture among const tiles", Within("no-tiles", 3), unit="µs"),
    "still/restore": Row("restore among const tiles", Within("no-tiles", 3), unit="µs"),
    "still/rollback": Row("a guest's frame among const tiles", Within("no-tiles", 3), unit="µs"),
    "still/checksum": Row("checksum among const tiles, none set", Faster("no-tiles"), unit="µs"),
    "still/poll": Row("poll const tiles, ten set", Within("few-tiles", 3), unit="µs"),
    "still/memory": Row("600 snapshots among const tiles", Within("changes", 1), unit="MB"),
    "edges/get": Row("getEdge", Within("map", 2)),
    "edges/walk": Row("walk each member's edges", Within("vectors", 3)),
    "edges/capture": Row("capture edges", Within("memcpy", 4)),
    "edges/restore": Row("restore edges", Within("memcpy", 4)),
    "edges/hub": Row("set and dispose the edges of one hub", Within("spread", 3)),
    "mods/one-field": Row("a pass over one field of a run-time component", Within("typed", 2)),
    "mods/two-fields": Row("a pass over one field each of two", Within("typed", 2)),
    "mods/four-fields": Row("a pass over all four fields of two", Within("typed", 2)),
    "timers/tick": Row("a tick with 100 timers due", Faster("heap"), unit="µs"),
    "timers/rollback": Row("the same, with captures and rollbacks", Faster("heap"), unit="µs"),
    "timers/checksum": Row("checksum of waiting timers", Within("vector", 1.5)),
    "sorting/changed-1": Row("sorted visit, 1% changed", Faster("sort", 5)),
    "sorting/changed-all": Row("sorted visit, all changed", Faster("sort")),
    "sorting/pair-changed-1": Row("sorted visit by a pair, 1% changed", Faster("sort", 5)),
    "sorting/pair-changed-all": Row("sorted visit by a pair, all changed", Faster("sort")),
    "trees/activate": Row("activate a tree"),
    "trees/dispose": Row("dispose an active tree"),
    "trees/publish-each": Row("publish to each object of a tree"),
    "trees/publish-root": Row("publish once to a tree of listeners"),
    # Two bytes for each index remember a query's matches, so that a pass over holes allocates nothing.
    "memory/spawned": Row("memory of a spawned entity", AtMostBytes(40), unit="bytes"),
    "memory/nested": Row("memory of a member of a family", AtMostBytes(64), unit="bytes"),
    # The pool's slot table and the marks for disposal take 6 bytes for each index of a block that it touches.
    "memory/rare": Row("memory of a 256-byte component on 1%", AtMostBytes(4 * 256), unit="bytes"),
    "compile/query-O0": Row("compile a query at -O0", Within("entt", 0.75), unit="s"),
    "compile/query-O2": Row("compile a query at -O2", Within("entt", 0.75), unit="s"),
    "compile/save-O0": Row("compile a save and a load at -O0", Within("entt", 1.25), unit="s"),
    "compile/save-O2": Row("compile a save and a load at -O2", Within("entt", 1.5), unit="s"),
    "compile/session-O0": Row("compile a session at -O0", Within("entt", 1.25), unit="s"),
    "compile/session-O2": Row("compile a session at -O2", Within("entt", 1.5), unit="s"),
    "compile/inspector-O0": Row("compile the inspector at -O0", Within("entt", 1.5), unit="s"),
    "compile/ecs": Row("compile a query with ecs.hpp, at -O0", Within("entt", 0.9), unit="s"),
    "compile/precompiled": Row("compile a query with a precompiled header, at -O0", Within("entt", 0.4), unit="s"),
    "compile/module": Row("compile a query with the module, at -O0", Within("entt", 0.4), unit="s"),
    "compile/header-only-O0": Row("compile a query header-only, at -O0", Within("entt", 1.25), unit="s"),
    "compile/header-only-O2": Row("compile a query header-only, at -O2", Faster("entt"), unit="s"),
}
