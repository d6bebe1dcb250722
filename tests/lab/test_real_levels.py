"""A lower level really loses and misses more, and matches count shots for peers too."""

from benchmarks.levels import even_duels


def test_a_higher_skill_wins_duels_and_hits_more_often(server_dir):
    found = even_duels(server_dir, "85%", "easy", "ak47", 40)
    assert found["win_rate"] > 0.7
    assert found["aim"]["ours"]["hit_rate"] > 1.5 * found["aim"]["theirs"]["hit_rate"] > 0
    assert (found["kills"], found["deaths"]) == (found["won"], found["opponent_kills"])
    assert [row["side"] for row in found["results"]] == ["t", "ct"] * 2


def test_inhuman_kills_by_the_head_and_a_peers_shots_are_counted(server_dir):
    aim = even_duels(server_dir, "inhuman", "zbot:3", "ak47", 24)["aim"]
    assert aim["ours"]["headshot_kills"] > 0.7
    assert aim["ours"]["hit_rate"] > aim["theirs"]["hit_rate"] > 0
