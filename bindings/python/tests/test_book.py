import pickle
from pathlib import Path

import pytest

import ninefold

SAMPLE = Path(__file__).parents[3] / "tests/data/v1.book"


def test_the_builtin_book_has_every_move_best_first_under_each_rule_set() -> None:
    book = ninefold.Book()
    for rules in ["standard", "codingame"]:
        position = ninefold.Position("e5", rules=rules)
        moves = book.moves(position)
        assert sorted(own.move for own in moves) == sorted(position.legal_moves())
        scores = [own.centipawns or 0 for own in moves]
        assert scores == sorted(scores, reverse=True) and moves[0].positions > 0
        assert len({book.choose(position, seed) for seed in range(30)}) > 1
    unknown = ninefold.Position(rules="classic")
    assert book.moves(unknown) == [] and book.choose(unknown) is None


def test_a_file_is_read_and_a_bad_one_is_refused(tmp_path: Path) -> None:
    book = pickle.loads(pickle.dumps(ninefold.Book(SAMPLE)))
    assert book.rules == "codingame"
    assert book.moves(ninefold.Position(rules="codingame"))[0].move == "e5"
    with pytest.raises(ValueError, match="for codingame rules, not standard"):
        book.moves(ninefold.Position())
    with pytest.raises(FileNotFoundError):
        ninefold.Book(tmp_path / "missing")
    (tmp_path / "cut").write_bytes(SAMPLE.read_bytes()[:50])
    with pytest.raises(ValueError, match="cut off"):
        ninefold.Book(tmp_path / "cut")


def test_an_error_and_a_hint_have_reasons() -> None:
    engine = ninefold.Engine()
    moves = engine.review("b2 a1 c2 a3", rules="classic", nodes=10_000).moves
    assert (moves[0].reasons, moves[3].reasons) == ((), ("After a3, X's a2 wins the game.",))
    hint = engine.hint(moves[3].position)
    assert hint == ninefold.Hint("a2", ("Every move but a2 lets X win at once.",))
    assert engine.hint(moves[3].position.play("a3").play("a2")) is None
