"""The daemon's metrics, as Prometheus reads them."""

from urllib.parse import urlsplit

import pytest
from prometheus_client.parser import text_string_to_metric_families

from cobot.mind.events import Negotiation
from cobot.mind.settings import TeamSettings
from cobot.service.monitoring.metrics import serving_metrics
from cobot.social.settings import Personality, SocialSettings
from cobot.support.errors import CobotError
from cobot.wire.messages import Team
from service.watching import get, opening, server


def test_the_metrics_agree_with_the_game(lying_pays):
    notes = []
    teams = dict.fromkeys((Team.T, Team.CT), TeamSettings(social=SocialSettings(cast=(Personality.CRUDE,))))
    with (
        server(journal=notes.append, teams=teams) as (daemon, ask),
        serving_metrics(daemon, "127.0.0.1", 0) as url,
    ):
        for tick in opening():
            ask(tick)
        families = text_string_to_metric_families(get(url).decode())
        read = {sample.name: sample.value for family in families for sample in family.samples}
        with pytest.raises(CobotError, match="cannot serve metrics"):
            serving_metrics(daemon, "127.0.0.1", urlsplit(url).port).__enter__()
    debates = [note.event for note in notes if isinstance(note.event, Negotiation) and note.event.debate]
    assert (read["cobot_servers"], read["cobot_rounds_total"], read["cobot_faults_total"]) == (1, 1, 0)
    assert read["cobot_tick_seconds_count"] == len(opening())
    assert read["cobot_tick_seconds_sum"] == pytest.approx(daemon.timings.values().sum() / 1000, rel=1e-3)
    assert read["cobot_negotiations_total"] == len(debates)
    assert read["cobot_lies_total"] == sum(len(debate.lied) for debate in debates)
    assert 0 < read["cobot_lies_caught_total"] <= read["cobot_lies_total"]
