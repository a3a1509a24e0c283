"""Stands in for the native pydantic-core. Under pydantic 1 the SDK needs only this name."""

from pydantic.fields import Undefined as PydanticUndefined

__all__ = ["PydanticUndefined"]
