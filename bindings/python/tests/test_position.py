import copy
import pickle
import random
from xml.etree import ElementTree

import pyspiel
import pytest

from ninefold import SQUARES, Position


def random_positions(rules, games=20):
    rng = random.Random(1)
    for _ in range(games):
        position = Position(rules=rules)
        yield position
        while position.result is None:
            position = position.play(rng.choice(position.legal_moves()))
            yield position


def name_of(board, cell):
    return SQUARES[9 * (board // 3 * 3 + cell // 3) + board % 3 * 3 + cell % 3]


def openspiel_moves(state, board):
    """Each legal move with its actions. A free move takes two there: a board, and then a cell."""
    if board is not None:
        return {name_of(board, cell): [cell] for cell in state.legal_actions()}
    return {
        name_of(board, cell): [board, cell]
        for board in state.legal_actions()
        for cell in state.child(board).legal_actions()
    }


def test_10000_random_games_agree_with_openspiel():
    game = pyspiel.load_game("ultimate_tic_tac_toe")
    rng = random.Random(2)
    for _ in range(10_000):
        state, position, board = game.new_initial_state(), Position(), None
        while not state.is_terminal():
            moves = openspiel_moves(state, board)
            assert sorted(moves) == sorted(position.legal_moves())
            assert position.side_to_move == "xo"[state.current_player()]
            move = rng.choice(list(moves))
            for action in moves[move]:
                state.apply_action(action)
            position = position.play(move)
            cell = moves[move][-1]
            board = None if position.closed_boards >> cell & 1 else cell
        assert position.result == {1: "x", 0: "draw", -1: "o"}[state.returns()[0]]


@pytest.mark.parametrize("rules", ["standard", "codingame", "classic"])
def test_a_position_is_a_value(rules):
    for position in random_positions(rules):
        twins = [
            pickle.loads(pickle.dumps(position)),
            copy.deepcopy(position),
            eval(repr(position)),
        ]
        assert {position, *twins} == {position}
    with pytest.raises(AttributeError):
        position.fen = ""


def test_the_order_of_the_moves_does_not_matter():
    assert len({Position("b1 d1 c1 g1"), Position("c1 g1 b1 d1")}) == 1
    assert Position("b2 a1 c3", "classic") == Position("c3 a1 b2", "classic")
    assert Position("e5") != Position("e5", "codingame")
    rows = "9/9/9/9/9/9/9/9/xoxo2xo1"
    assert Position(f"{rows} x 4 b1") != Position(f"{rows} x 4 d1")  # other legal moves


def test_every_notation_is_read_back():
    for position in random_positions("standard", games=5):
        for form in ["fen", "utttai", "ultimattt"]:
            read = Position(position.to(form))
            assert (read.bitboards, read.legal_moves()) == (
                position.bitboards,
                position.legal_moves(),
            )
        for move in position.legal_moves()[:2]:
            for notation in ["names", "codingame", "board-cell"]:
                assert (
                    position.play(position.write_move(move, notation), notation).last_move == move
                )


def test_bitboards_symmetries_and_pictures():
    position = Position(["a1", "b2"])
    assert position.bitboards == (1, 1 << SQUARES.index("b2"))
    assert {image.last_move for image in position.symmetries()} == {"b2", "h2", "b8", "h8"}
    images = zip(position.symmetries(), position.move_symmetries("d5"), strict=True)
    assert [image.play(move) for image, move in images] == position.play("d5").symmetries()
    assert ElementTree.fromstring(position._repr_svg_()).tag.endswith("svg")


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: Position("e5 a1"), ValueError, "centre board"),
        (lambda: Position(rules="chess"), ValueError, "chess"),
        (lambda: Position(notation="san"), ValueError, "board-cell"),
        (lambda: Position("\ud800"), ValueError, "surrogate"),
        (lambda: Position(5), TypeError, "int"),
        (lambda: Position("e5").play("e5"), ValueError, "e5"),
        (lambda: Position().play(81), ValueError, "0 to 80"),
        (lambda: Position().play(None), TypeError, "NoneType"),
        (lambda: Position(rules="classic").to("utttai"), ValueError, "classic"),
    ],
)
def test_errors_are_pythons_own(call, kind, words):
    with pytest.raises(kind, match=words):
        call()


def test_any_text_is_a_position_or_a_value_error():
    rng = random.Random(3)
    pieces = ["e5", "d6", " ", "9/", "x", "(", ")", "{", "[", '"', "1.", "\0", "é", "\n", "4 4"]
    read = 0
    for _ in range(5000):
        try:
            position = Position("".join(rng.choices(pieces, k=rng.randrange(6))))
        except ValueError:
            continue
        read += Position(position.fen) == position
    assert read > 500
