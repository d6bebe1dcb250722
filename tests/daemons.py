"""Makes a daemon from flat options, so that a test names only the few that it cares about."""

from dataclasses import fields

from cobot.service.daemon import Daemon
from cobot.service.daemon_setup import BrainSetup, Hooks, Storage


def daemon_with(*address, store=None, record=None, **options):
    """Takes the fields of BrainSetup and Hooks beside Daemon's own parameters."""

    def take(group):
        return group(**{it.name: options.pop(it.name) for it in fields(group) if it.name in options})

    brains, hooks = take(BrainSetup), take(Hooks)
    return Daemon(*address, brains=brains, hooks=hooks, storage=Storage(store, record), **options)
