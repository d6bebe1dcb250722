"""The brain's settings file: one TOML file, every key optional."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from cobot.mind.settings import TeamSettings
from cobot.mind.talk.language import read_folder
from cobot.support.documents import Choice, Frozen, read_toml
from cobot.support.files import expanded
from cobot.support.home import home
from cobot.wire.keys import Keyring
from cobot.wire.transport import DEFAULT_ADDRESS, is_local

MB = 1 << 20


class Limits(Frozen):
    """Upper bounds on the brain's load and on its use of the disk."""

    servers: int = Field(32, ge=1, le=1024, description="Servers at once. One more is refused.")
    joins_per_second: int = Field(20, ge=1, description="New sessions a second. The rest are made to wait.")
    ticks_per_second: int = Field(
        100, ge=20, description="Ticks thought about for one server, outside lock-step. The rest are merged."
    )
    idle_seconds: float = Field(120, gt=0, description="Silence after which a server is forgotten.")
    bake_seconds: float = Field(900, gt=0, description="Time to bake one map's atlas.")
    atlas_cache_mb: float = Field(512, gt=0, description="Atlases on disk. The least recently used go first.")
    recordings_mb: float = Field(
        2048, gt=0, description="The recording folder. When it is full, recording stops."
    )
    log_mb: float = Field(20, gt=0, description="The log file and its one older part, together.")


class Settings(Frozen):
    bind: str = Field(DEFAULT_ADDRESS, description="Where to listen. Any address but loopback needs keys.")
    keys: Path = Field(Path("keys"), description="The folder that `cobot keygen` fills.")
    keys_on_loopback: bool = Field(False, description="Demand keys from this machine's programs too.")
    store: Path = Field(Path("store.sqlite"), description="The bots' characters, experience and trust.")
    record: Path | None = Field(None, description="A folder that gets one recording for each map played.")
    seed: int | None = Field(
        None, ge=0, lt=1 << 32, description="One seed for all servers, in place of their `cobot_seed`."
    )
    log_file: Path | None = Field(None, description="Log here, in JSON lines, in place of standard error.")
    log_level: Choice[Literal["debug", "info", "warning", "error"]] = Field(
        "info", description="`debug` adds each decision of the bots."
    )
    radar: bool = Field(False, description="Serve [the radar](radar.md), which shows both teams.")
    radar_port: int = Field(27556, ge=0, le=65535, description="Its port on 127.0.0.1. 0 takes a free one.")
    metrics_port: int | None = Field(
        None, ge=0, le=65535, description="Serve [metrics](#metrics) on this port. 0 takes a free one."
    )
    metrics_host: str = Field("127.0.0.1", min_length=1, description="Their address. They need no keys.")
    limits: Limits = Limits()
    bots: TeamSettings = TeamSettings()

    def keyring(self) -> Keyring | None:
        """The keys of the servers that may connect. None if this address needs no keys."""
        return Keyring(self.keys) if self.keys_on_loopback or not is_local(self.bind) else None


def load_settings(path: Path | None = None) -> Settings:
    """Reads `path`, or else brain.toml in the home folder if there is one.

    Paths come back absolute: those given count from the file's folder, the defaults from the home folder.
    """
    file = path or home() / "brain.toml"
    settings = read_toml(Settings, file) if path or file.exists() else Settings()
    folders = dict.fromkeys(settings.model_fields_set, file.parent)
    paths = {
        name: folders.get(name, home()).absolute() / expanded(value)
        for name, value in settings
        if isinstance(value, Path)
    }
    if "languages" not in settings.bots.model_fields_set and (home() / "languages").is_dir():
        bots = settings.bots.model_copy(update={"languages": read_folder(home() / "languages")})
        settings = settings.model_copy(update={"bots": bots})
    return settings.model_copy(update=paths)
