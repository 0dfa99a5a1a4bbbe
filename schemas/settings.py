"""The settings model, and the TOML file that holds it."""

import codecs
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic import ValidationInfo as Info

from .errors import SettingsError
from .vocabulary import NOTE_TYPES


def _located(value: Any, info: Info) -> Any:
    """A relative path in a settings file is relative to that file."""
    if not isinstance(value, str | Path):
        return value
    value = str(value).removeprefix("file://")
    if "://" in value:
        return value.rstrip("/")
    return str(Path((info.context or {}).get("folder", ""), Path(value).expanduser()).resolve())


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | dict) else value


def _encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError:
        raise ValueError(f"there is no encoding {name!r}") from None


def _time_zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, OSError):
        raise ValueError(f"there is no time zone {name!r}; write one such as Asia/Shanghai") from None


Location = Annotated[str, BeforeValidator(_located)]
Encoding = Annotated[str, AfterValidator(_encoding)]
Share = Annotated[float, Field(ge=0, le=1)]


class _Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)


class Files(_Model):
    """A file or folder, as a URI or relative to the source."""

    path: str | None = None
    format: Literal["parquet", "csv", "jsonl"] | None = None
    encoding: Encoding | None = None

    @model_validator(mode="before")
    @classmethod
    def _path_alone(cls, value: Any) -> Any:
        return {"path": value} if isinstance(value, str) else value


class TableSource(Files):
    """One source of a table. With neither `path` nor `sql`, it is the file or folder named for the table."""

    sql: str | None = None
    columns: dict[str, str] = {}
    sections: list[str] = []
    note_type: str | None = None

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if self.path and self.sql:
            raise ValueError("give `path` or `sql`, not both")
        return self


class TextSettings(_Model):
    mode: Literal["mask", "surrogate"] = "mask"
    allow: list[str] = []
    deny: list[str] = []
    allow_file: Location | None = None
    deny_file: Location | None = None
    strip_age_sex: bool = False
    vocabularies: Annotated[list[Location], BeforeValidator(_listed)] = []
    tagger: Location | None = None


class IchSettings(_Model):
    rules: Location | None = None
    window_hours: Annotated[int, Field(ge=1, le=720)] = 24


class GateSettings(_Model):
    max_reject_rate: Share = 0.05
    max_leak_rate: Share = 0.001
    max_unlinked_rate: Share = 0.5
    max_volume_loss: Share = 0.5
    tolerated_rows: Annotated[int, Field(ge=0)] = 5


class Settings(_Model):
    """Everything that a run can be told. docs/settings.md describes each field."""

    format_version: Literal[1] = 1
    source: Location | None = None
    out: Location | None = None
    layout: Literal["native", "omop", "fhir"] = "native"
    key_file: Location | None = None
    encoding: Encoding = "utf-8"
    timezone: Annotated[str, AfterValidator(_time_zone)] = "UTC"
    date_order: Literal["day_first", "month_first"] | None = None
    keep_real_dates: bool = False
    inputs: dict[Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$")], Files] = {}
    tables: dict[str, Annotated[list[TableSource], BeforeValidator(_listed)]] = {}
    note_types: dict[str, str] = {}
    text: TextSettings = TextSettings()
    ich: IchSettings = IchSettings()
    gates: GateSettings = GateSettings()

    @field_validator("note_types")
    @classmethod
    def _known_note_types(cls, mapping: dict[str, str]) -> dict[str, str]:
        if unknown := set(mapping.values()) - set(NOTE_TYPES):
            raise ValueError(f"{', '.join(sorted(unknown))} is not one of {', '.join(NOTE_TYPES)}")
        return mapping

    def location(self, name: Literal["source", "out"]) -> str:
        """`source` or `out`, for a command that needs it."""
        if (value := getattr(self, name)) is None:
            raise SettingsError(f"Give --{name}, or set `{name}` in the settings file.")
        return value


def load_settings(path: Path | None = None, **flags: Any) -> Settings:
    """The settings in a file, overridden by those flags that are not None."""
    values: dict[str, Any] = {}
    try:
        if path:
            values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        from_file = Settings.model_validate(values, context={"folder": path.parent if path else ""})
        given = Settings.model_validate({name: value for name, value in flags.items() if value is not None})
    except OSError as error:
        raise SettingsError(f"Cannot read {path}: {error.strerror}.") from None
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise SettingsError(f"{path} is not TOML in UTF-8: {error}.") from None
    except ValidationError as error:
        faults = (f"`{'.'.join(map(str, fault['loc']))}`: {_worded(fault['msg'])}" for fault in error.errors())
        raise SettingsError(f"Bad settings. {'; '.join(faults)}.") from None
    return from_file.model_copy(update={name: getattr(given, name) for name in given.model_fields_set})


def _worded(message: str) -> str:
    return message.removeprefix("Value error, ").replace("Extra inputs are not permitted", "there is no such setting")
