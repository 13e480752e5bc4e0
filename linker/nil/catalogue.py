"""The clusters so far, and short lists of them by key, so that finding a name's candidates takes constant time."""

from dataclasses import dataclass

from linker.nil.contexts import Context, blended
from linker.nil.naming import EXACT, is_worth_a_look
from linker.nil.profiles import Keys, Profile
from linker.nil.strategy import nil_id

MOST_NAMESAKES = 24
MOST_VARIANTS = 5
_MOST_NAMES = 6
# Often enough to keep an active entity among the latest variants.
_RELISTED_EVERY = 8
# Beyond so many chains, the older ones fade from a cluster's context.
REMEMBERED_CHAINS = 32

Listing = tuple[tuple[str, str], ...]
"""The id and name of each entity under a key, the most recently used last."""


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

    def stays_listed(self, name: str) -> bool:
        """Whether the next chain of this name can join it without listing it among the variants again."""
        return name in self.names and (self.size + 1) % _RELISTED_EVERY > 0


class Catalogue:
    """Kept in this process. A subclass keeps it elsewhere."""

    def __init__(self) -> None:
        self._entities: dict[str, NilEntity] = {}
        self._lists: dict[str, Listing] = {}

    def entity(self, entity_id: str) -> NilEntity:
        return self._entities[entity_id]

    def listed(self, key: str) -> Listing:
        return self._lists.get(key, ())

    def _new_id(self, profile: Profile) -> str:
        return nil_id(len(self._entities) + 1)

    def _keep_entity(self, entity: NilEntity) -> None:
        self._entities[entity.id] = entity

    def _keep_list(self, key: str, listing: Listing) -> None:
        self._lists[key] = listing

    def is_familiar(self, keys: Keys) -> bool:
        """A full name that has been seen as it stands needs no search for variants."""
        return " " in keys.name and bool(self.listed(keys.own[0]))

    def candidates(self, keys: Keys) -> list[str]:
        """The ids of the namesakes, and of the latest entities under each other key."""
        ids = [entity_id for entity_id, _ in self.listed(keys.own[0])]
        for key in keys.own[1:] + ([] if self.is_familiar(keys) else keys.wanted):
            for entity_id, name in self.listed(key)[-MOST_VARIANTS:]:
                if is_worth_a_look(key, keys.name, name):
                    ids.append(entity_id)
        return ids

    def add(self, profile: Profile, entity: NilEntity | None) -> NilEntity:
        """Add a chain to an entity, or else to a new one."""
        keys = profile.keys
        is_listed = entity and entity.stays_listed(keys.name)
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
        for key in keys.own + ([] if is_listed else keys.offered):
            self._list(key, entity.id, keys.name)
        return entity

    def _list(self, key: str, entity_id: str, name: str) -> None:
        listing, limit = self.listed(key), MOST_NAMESAKES if key[0] == EXACT else MOST_VARIANTS
        # One in the newer half is safe for now, and leaving it spares a memory most writes.
        if (entity_id, name) not in listing[-limit // 2 :]:
            self._keep_list(key, (*(item for item in listing if item[0] != entity_id), (entity_id, name))[-limit:])
