"""What a selection of nodes needs, so that the stored work takes in only what the project says now."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from firstparty.building.graph import LANDING, WORK_KEYS, Graph, Node, digest


@dataclass(frozen=True)
class WorkKey:
    code: str
    key: str  # It never comes back, not even with the same code, so no row of an abandoned edit is found again.


@dataclass(frozen=True)
class Plan:
    graph: Graph
    selected: frozenset[str]
    stamps: Mapping[str, str | None]  # of the nodes as they were last built
    earlier_keys: Mapping[str, WorkKey]
    landed: str | None  # what has landed, as a hash
    is_full_refresh: bool = False

    @cached_property
    def keys(self) -> dict[str, WorkKey]:
        """By work, as they must be for the project as it is."""
        keys = {}
        for work, makers in self._makers.items():
            code = digest(sorted(self.graph[key].definition for key in makers))
            earlier = self.earlier_keys.get(work, WorkKey("", ""))
            is_redone = self._stored(work) <= self.selected and (self.is_full_refresh or self._unforeseeable(work))
            keys[work] = WorkKey(code, digest(code, earlier.key)) if code != earlier.code or is_redone else earlier
        return keys

    @property
    def keys_to_store(self) -> dict[str, WorkKey]:
        """A command that builds nothing of a work leaves its key alone."""
        begun = {work: key for work, key in self.keys.items() if self._makers[work] & self.selected}
        return {**self.earlier_keys, **begun}

    @property
    def unforeseeable(self) -> list[str]:
        """The names of the nodes for whose sake a build does stored work again."""
        works = [work for work in self._makers if self._stored(work) <= self.selected]
        return sorted({self.graph[key].name for work in works for key in self._unforeseeable(work)})

    @cached_property
    def wanted_stamps(self) -> dict[str, str]:
        """A stamp is a hash of a node's definition and of its parents' stamps, down to what has landed."""
        stamps: dict[str, str] = {}
        for key, node in self.graph.items():
            if key == LANDING or key.startswith("source.firstparty.raw."):
                stamps[key] = self.landed or ""
            else:
                stamps[key] = digest(node.definition, [*map(stamps.get, node.parents)], self.keys.get(node.work or ""))
        return stamps

    @property
    def needs_landing(self) -> bool:
        return LANDING in self.selected or not self._was_current(LANDING)

    @property
    def to_change(self) -> list[str]:
        """The selected nodes, but for the seeds that are loaded as they are already."""
        selected = {key: self.graph[key].materialized for key in self.selected}
        return [key for key, how in selected.items() if how and not (how == "seed" and self._was_current(key))]

    def behind(self, built: Collection[str]) -> set[str]:
        """The nodes that would come out otherwise in a whole build, once these have been built."""
        stale = [
            key
            for key, node in self.graph.items()
            if node.materialized and key not in built and not self._was_current(key)
        ]
        return {key for key in self.graph.downstream(stale) if self.graph[key].materialized}

    @cached_property
    def replayed(self) -> list[str]:
        """The tables, in order, that hold only what one build had to do, and that a selected stored model reads."""
        stored = [key for key in self.selected if self.graph[key].work]
        read = self.graph.upstream(stored, lambda _, key: not (self.graph[key].work or self.graph[key].is_keyed))
        return [key for key in self.graph if key in read & self.scope - self.selected]

    @cached_property
    def scope(self) -> set[str]:
        below = self.graph.downstream([WORK_KEYS], lambda node: not node.work)
        return {key for key in below if self.graph[key].materialized not in (None, "view")}

    @property
    def missing(self) -> list[str]:
        """The names of the nodes that must be selected too."""
        lasting = [key for key in self.selected if _changes_what_lasts(self.graph[key])]
        left_out = {key for key in self.graph.upstream(lasting) - self.selected if self.graph[key].materialized}
        overtaken = self.graph.downstream(self.selected)
        missing = {key for key in left_out if key in overtaken or not self._was_current(key)}
        missing |= {key for key in self.replayed if not _can_be_replayed(self.graph[key])}
        return [node.name for key, node in self.graph.items() if key in missing]

    def _was_current(self, key: str) -> bool:
        if key == LANDING:  # Any run of this release will do.
            return bool(self.landed) and key in self.stamps
        return self.stamps.get(key) == self.wanted_stamps[key]

    def _stored(self, work: str) -> set[str]:
        return {key for key, node in self.graph.items() if node.work == work}

    @cached_property
    def _makers(self) -> dict[str, set[str]]:
        """By work, the nodes that decide what is stored."""
        return {
            work: self._makers_of(work) for work in sorted({node.work for node in self.graph.values() if node.work})
        }

    def _makers_of(self, work: str) -> set[str]:
        """The machinery keys all that it takes from `raw`. What a rule takes is keyed only if a key is made of it."""

        def follows(node: Node, parent: str) -> bool:
            return not self.graph[parent].is_keyed and not (node.is_core and _is_outside(parent))

        makers = self.graph.upstream(self._stored(work), follows)
        in_keys = {parent for node in self.graph.values() if WORK_KEYS in node.parents for parent in node.parents}
        read = {parent for key in makers if not self.graph[key].is_core for parent in self.graph[key].parents}
        return makers | self.graph.upstream(read - makers - in_keys)

    def _unforeseeable(self, work: str) -> list[str]:
        makers = {key: self.graph[key] for key in self._makers[work]}
        return [key for key, node in makers.items() if _is_outside(key) or not (node.is_core or node.is_foreseeable)]


def _is_outside(key: str) -> bool:
    return key == LANDING or key.startswith("source.")


def _changes_what_lasts(node: Node) -> bool:
    """The hooks of the machinery delete stored work, and blank landed lines."""
    return bool(node.work) or (node.is_core and not node.is_plain_sql and bool(node.parents))


def _can_be_replayed(node: Node) -> bool:
    return node.materialized == "table" and node.is_plain_sql
