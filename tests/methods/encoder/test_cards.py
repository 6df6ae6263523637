import pytest

GB = 1 << 30


@pytest.fixture
def cards(require, tmp_path, monkeypatch):
    require("filelock")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    from wsd_spark.methods.encoder import cards

    return cards


def test_copies_go_round_the_cards_until_no_more_fit(cards):
    present = [cards.Card("small", 5 * GB, lambda: 5 * GB), cards.Card("large", 7 * GB, lambda: 7 * GB)]
    seats = [cards.take_seat(present, 2 * GB) for _ in range(6)]
    assert [seat and seat.card for seat in seats] == [0, 1, 0, 1, 1, None]
    seats[2].lock.release()
    assert cards.take_seat(present, 2 * GB).card == 0


def test_a_card_that_other_programs_fill_is_passed_over(cards):
    busy, idle = cards.Card("busy", 8 * GB, lambda: GB), cards.Card("idle", 8 * GB, lambda: 8 * GB)
    assert cards.take_seat([busy, idle], 2 * GB).card == 1
    assert cards.take_seat([busy], 2 * GB) is None
    assert cards.take_seat([], 2 * GB) is None
