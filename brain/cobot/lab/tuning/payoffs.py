"""What the game pays a player, as Table III of Cole, Louis and Miles has it."""

from collections.abc import Sequence

from cobot.lab.matches.scoreboard import Round, Score

KILL = 300
TEAM_KILL = -3300
WIN = 2500
WIN_BY = {"Target_Bombed": 2750, "Bomb_Defused": 2750}
LOSS = 1400
LOSS_STEP = 500
"""For each loss in a row after the second."""
MOST_FOR_LOSS = 2900


def payoff(player: Score, rounds: Sequence[Round]) -> float:
    """Dollars a round."""
    total, losses = KILL * player.kills + TEAM_KILL * player.team_kills, 0
    for winner, outcome in rounds:
        if winner == player.team:
            total, losses = total + WIN_BY.get(outcome, WIN), 0
        else:
            losses += 1
            total += min(LOSS + LOSS_STEP * max(losses - 2, 0), MOST_FOR_LOSS)
    return total / len(rounds)
