"""The demo's folder: its warehouse, its key, and the settings that join them."""

from pathlib import Path

from ...schemas.errors import SettingsError
from ...schemas.settings import Settings, load_settings
from ..init import write_key
from ..tasks import SYNTHETIC_MARK
from .warehouse import write_warehouse


def demo_settings(folder: Path) -> Settings:
    """The output goes into the folder itself. A second demo in it keeps the first one's key."""
    key, source = folder / "demo.key", folder / "warehouse"
    if not key.exists():
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise SettingsError(f"{folder} is not empty and holds no earlier demo. Choose another with --out.")
        folder.mkdir(parents=True, exist_ok=True)
        write_key(key)
    write_warehouse(source)
    (source / SYNTHETIC_MARK).touch()
    return load_settings(source=source, out=folder, key_file=key)
