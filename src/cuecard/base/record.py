"""Typed records that cost a hook nothing to import. mypy checks them as it does dataclasses."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, ClassVar

    from typing_extensions import Self, dataclass_transform

    from cuecard.base.jsontext import Json

    _Decoder = Callable[[Any], Any]
else:

    def dataclass_transform(**_):
        return lambda cls: cls


_DAMAGED = object()
_STORED_BY_MISTAKE = ("_kinds", "_modules", "_mutable", "stored_fields")  # By 0.2.0 on Python 3.9.
_EMPTY: tuple[object, ...] = ("", [], None)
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
    _decoders: ClassVar[dict[str, _Decoder]] = {}  # Each is made when it is first needed.
    # Each stored field's name, by its key in JSON.
    stored_fields: ClassVar[dict[str, str]] = {}

    def __init_subclass__(cls, *, camel_case: bool = False, unstored: tuple[str, ...] = ()) -> None:
        # Before 3.10, `cls.__annotations__` gives its parent's if a class has none.
        own = vars(cls).get("__annotations__", {})
        cls._kinds = {**cls._kinds, **own}
        cls._modules = {**cls._modules, **dict.fromkeys(own, cls.__module__)}
        cls._mutable = list(cls._mutable)
        cls._decoders = {}
        cls.stored_fields = dict(cls.stored_fields)
        for name in own:
            if isinstance(getattr(cls, name, None), (list, dict, set)):
                cls._mutable.append(name)
            if name not in unstored:
                cls.stored_fields[_in_camel_case(name) if camel_case else name] = name

    def __init__(self, **fields: Any) -> None:
        if fields:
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
            else:
                if name not in cls._decoders:
                    cls._decoders[name] = _decoder(cls._kinds[name], cls._modules[name])
                if (value := cls._decoders[name](raw)) is not _DAMAGED:
                    setattr(record, name, value)
        return record

    def to_json(self) -> Json:
        known = {key: _encode(getattr(self, name)) for key, name in self.stored_fields.items()}
        return {**known, **self._unknown}


class SparseRecord(Record):
    """A record that is stored by the thousand, and so leaves out what is empty."""

    def to_json(self) -> Json:
        found = {}
        for key, name in self.stored_fields.items():
            value = getattr(self, name)
            if value or value not in _EMPTY:
                found[key] = value if type(value) is str else _encode(value)
        for key, value in self._unknown.items():
            if value not in _EMPTY:
                found[key] = value
        return found


def _in_camel_case(name: str) -> str:
    return name[0] + name.title().replace("_", "")[1:]


def _decoder(kind: str, module: str) -> _Decoder:
    """Return what checks a JSON value against an annotation, which is still a string here.

    A record that it names is looked up in `module`, which must import it at run time.
    """
    if kind in _PLAIN_TYPES:
        return _of_type(_PLAIN_TYPES[kind])
    if kind.endswith(" | None"):
        given = _decoder(kind.removesuffix(" | None"), module)
        return lambda raw: None if raw is None or raw == {} else given(raw)
    if kind == "list[str]":
        return _strings
    if kind.startswith("list["):
        return _list_of(_decoder(kind[len("list[") : -1], module))
    if kind.startswith("dict[str, "):
        return _dict_of(_decoder(kind[len("dict[str, ") : -1], module))
    nested = getattr(sys.modules[module], kind, None)
    if isinstance(nested, type) and issubclass(nested, Record):
        return lambda raw: nested.from_json(raw) if isinstance(raw, dict) else _DAMAGED
    return _of_type(() if "[" in kind else str)


def _of_type(types: type | tuple[type, ...]) -> _Decoder:
    return lambda raw: raw if isinstance(raw, types) else _DAMAGED


def _strings(raw: Any) -> Any:
    return [item for item in raw if isinstance(item, str)] if isinstance(raw, list) else _DAMAGED


def _list_of(decode_item: _Decoder) -> _Decoder:
    def decode(raw: Any) -> Any:
        if not isinstance(raw, list):
            return _DAMAGED
        return [item for item in map(decode_item, raw) if item is not _DAMAGED]

    return decode


def _dict_of(decode_item: _Decoder) -> _Decoder:
    def decode(raw: Any) -> Any:
        if not isinstance(raw, dict):
            return _DAMAGED
        items = zip(raw, map(decode_item, raw.values()))
        return {key: item for key, item in items if item is not _DAMAGED}

    return decode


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
