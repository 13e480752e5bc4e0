"""The clusters so far, and short lists of them by key, so that finding a name's candidates takes constant time."""

from collections.abc import Iterable
from dataclasses import dataclass

from linker.nil.contexts import Context, blended
from linker.nil.naming import EXACT
from linker.nil.profiles import Profile
from linker.nil.strategy import nil_id

MOST_NAMESAKES = 24
MOST_VARIANTS = 5
_MOST_NAMES = 6
# Beyond so many chains, the older ones fade from a cluster's context.
REMEMBERED_CHAINS = 32


@dataclass(slots=True)
class NilEntity:
    id: str
    label: str
    type: str
    title: str
    names: list[str]
    """As `naming` writes them, the longest first."""
    context: Context
    size: int = 1
    """How many chains it has."""


class Catalogue:
    """Kept in this process. A subclass keeps it elsewhere."""

    def __init__(self) -> None:
        self._entities: dict[str, NilEntity] = {}
        self._lists: dict[str, tuple[str, ...]] = {}

    def entity(self, entity_id: str) -> NilEntity:
        return self._entities[entity_id]

    def listed(self, key: str) -> tuple[str, ...]:
        """The ids under a key, the most recently used last."""
        return self._lists.get(key, ())

    def _new_id(self, profile: Profile) -> str:
        return nil_id(len(self._entities) + 1)

    def _keep_entity(self, entity: NilEntity) -> None:
        self._entities[entity.id] = entity

    def _keep_list(self, key: str, ids: tuple[str, ...]) -> None:
        self._lists[key] = ids

    def candidates(self, profile: Profile) -> list[str]:
        own, *others = profile.looks_under
        return [*self.listed(own), *(found for key in others for found in self.listed(key)[-MOST_VARIANTS:])]

    def add(self, profile: Profile, entity: NilEntity | None) -> NilEntity:
        """Add a chain to an entity, or else to a new one."""
        if entity:
            entity.size += 1
            entity.context = blended(entity.context, profile.context, 1 / min(entity.size, REMEMBERED_CHAINS))
            entity.title = entity.title or profile.title
            if fresh := [name for name in profile.names if name not in entity.names]:
                entity.names = sorted(entity.names[: _MOST_NAMES - len(fresh)] + fresh, key=len, reverse=True)
        else:
            entity = NilEntity(
                self._new_id(profile), profile.label, profile.type, profile.title, profile.names, profile.context
            )
        self._keep_entity(entity)
        self._list(entity.id, profile.listed_under)
        return entity

    def _list(self, entity_id: str, keys: Iterable[str]) -> None:
        for key in keys:
            ids, limit = self.listed(key), MOST_NAMESAKES if key[0] == EXACT else MOST_VARIANTS
            # One in the newer half is safe for now, and leaving it spares a memory most writes.
            if entity_id not in ids[-limit // 2 :]:
                self._keep_list(key, (*(other for other in ids if other != entity_id), entity_id)[-limit:])
