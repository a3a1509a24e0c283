"""Typed records that cost a hook nothing to import. mypy checks them as it does dataclasses."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

    from typing_extensions import Self, dataclass_transform

    from cuecard.base.jsontext import Json
else:

    def dataclass_transform(**_):
        return lambda cls: cls


_DAMAGED = object()
_STORED_BY_MISTAKE = ("_kinds", "_modules", "_mutable", "stored_fields")  # By 0.2.0 on Python 3.9.
# What JSON may hold for each annotation. Any other name is an alias for a choice of strings.
_PLAIN_TYPES: dict[str, type | tuple[type, ...]] = {
    "str": str,
    "bool": bool,
    "int": int,
    "float": (int, float),
    "Json": dict,
}


@dataclass_transform(kw_only_default=True)
class Record:
    """Fields are annotated class attributes. Each record gets its own copy of a mutable default."""

    _kinds: ClassVar[dict[str, str]] = {}
    _modules: ClassVar[dict[str, str]] = {}  # Where each field is declared.
    _mutable: ClassVar[list[str]] = []
    # Each stored field's name, by its key in JSON.
    stored_fields: ClassVar[dict[str, str]] = {}

    def __init_subclass__(cls, *, camel_case: bool = False, unstored: tuple[str, ...] = ()) -> None:
        # Before 3.10, `cls.__annotations__` gives its parent's if a class has none.
        own = vars(cls).get("__annotations__", {})
        cls._kinds = {**cls._kinds, **own}
        cls._modules = {**cls._modules, **dict.fromkeys(own, cls.__module__)}
        cls._mutable = list(cls._mutable)
        cls.stored_fields = dict(cls.stored_fields)
        for name in own:
            if isinstance(getattr(cls, name, None), (list, dict, set)):
                cls._mutable.append(name)
            if name not in unstored:
                cls.stored_fields[_in_camel_case(name) if camel_case else name] = name

    def __init__(self, **fields: Any) -> None:
        self._check_names(fields)
        for name in self._mutable:
            if name not in fields:
                fields[name] = getattr(self, name).copy()
        self.__dict__ = fields
        self._unknown: Json = {}

    def _check_names(self, fields: dict[str, Any]) -> None:
        if not fields.keys() <= self._kinds.keys():
            unknown = ", ".join(fields.keys() - self._kinds.keys())
            raise TypeError(f"{type(self).__name__} has no field {unknown}")

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return False
        return all(getattr(self, name) == getattr(other, name) for name in self._kinds)

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={getattr(self, name)!r}" for name in self._kinds)
        return f"{type(self).__name__}({shown})"

    def replace(self, **changes: Any) -> Self:
        self._check_names(changes)
        copy = object.__new__(type(self))
        copy.__dict__ = self.__dict__ | changes
        return copy

    def with_unknown_of(self, other: Record) -> Self:
        copy = self.replace()
        copy._unknown = {**other._unknown, **self._unknown}
        return copy

    @classmethod
    def from_json(cls, data: Json) -> Self:
        """A damaged field gets its default. A field from a newer release is kept for `to_json`."""
        record = cls()
        for key, raw in data.items():
            name = cls.stored_fields.get(key)
            if name is None:
                if key not in _STORED_BY_MISTAKE:
                    record._unknown[key] = raw
            elif type(raw) is str and cls._kinds[name] == "str":  # By far the commonest.
                setattr(record, name, raw)
            elif (value := _decode(cls._kinds[name], raw, cls._modules[name])) is not _DAMAGED:
                setattr(record, name, value)
        return record

    def to_json(self) -> Json:
        known = {key: _encode(getattr(self, name)) for key, name in self.stored_fields.items()}
        return {**known, **self._unknown}


class SparseRecord(Record):
    """A record that is stored by the thousand, and so leaves out what is empty."""

    def to_json(self) -> Json:
        whole = super().to_json()
        return {key: value for key, value in whole.items() if value not in ("", [], None)}


def _in_camel_case(name: str) -> str:
    return name[0] + name.title().replace("_", "")[1:]


def _decode(kind: str, raw: Any, module: str) -> Any:
    """Check a JSON value against an annotation, which is still a string here.

    A record that it names is looked up in `module`, which must import it at run time.
    """
    if kind in _PLAIN_TYPES:
        return raw if isinstance(raw, _PLAIN_TYPES[kind]) else _DAMAGED
    if kind == "list[str]" and isinstance(raw, list):
        return [item for item in raw if isinstance(item, str)]
    if kind == "dict[str, str]" and isinstance(raw, dict):
        return {key: item for key, item in raw.items() if isinstance(item, str)}
    if kind.endswith(" | None"):
        if raw is None or raw == {}:
            return None
        return _decode(kind.removesuffix(" | None"), raw, module)
    if kind.startswith("list[") and isinstance(raw, list):
        items = [_decode(kind[len("list[") : -1], item, module) for item in raw]
        return [item for item in items if item is not _DAMAGED]
    if kind.startswith("dict[str, ") and isinstance(raw, dict):
        item_kind = kind[len("dict[str, ") : -1]
        values = {key: _decode(item_kind, item, module) for key, item in raw.items()}
        return {key: value for key, value in values.items() if value is not _DAMAGED}
    nested = getattr(sys.modules[module], kind, None)
    if isinstance(nested, type) and issubclass(nested, Record):
        return nested.from_json(raw) if isinstance(raw, dict) else _DAMAGED
    if "[" not in kind and isinstance(raw, str):
        return raw
    return _DAMAGED


def _encode(value: object) -> object:
    if isinstance(value, str):
        return value
    if isinstance(value, Record):
        return value.to_json()
    if isinstance(value, list):
        return [item if isinstance(item, str) else _encode(item) for item in value]
    if isinstance(value, dict):
        return {key: _encode(item) for key, item in value.items()}
    return value
