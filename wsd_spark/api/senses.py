"""A word's senses as Python values, and how a notebook shows them."""

from dataclasses import dataclass
from html import escape

_EXAMPLES_SHOWN = 3
_HEADINGS = ("sense", "share", "marked by", "typical uses")
_CELL = 'style="text-align: left; vertical-align: top"'
_NO_FORMULAS = "tex2jax_ignore mathjax_ignore"  # or Jupyter typesets the text between two dollar signs


@dataclass(frozen=True)
class Sense:
    """One sense of a word: a row of the table ``senses``, and its share."""

    word: str
    sense: int
    """Its id, which tags use and updates keep."""
    name: str | None
    """What a user has called it."""
    count: int
    share: float
    """Of the word's occurrences, from 0 to 1."""
    label: str
    """The words that mark it."""
    substitutes: str
    """Words that could stand in its place."""
    examples: tuple[str, ...]
    """Whole sentences, or else typical contexts. The table ``examples`` has their sources."""
    kind: str | None = None
    """``name`` or ``phrase``, if its uses are mostly parts of a name or of a fixed phrase."""

    def _repr_html_(self) -> str:
        return Senses([self])._repr_html_()


class Senses(tuple[Sense, ...]):
    """The senses of one word, in the order of their numbers. A notebook shows them as a table."""

    def _repr_html_(self) -> str:
        if not self:
            return "<p>All senses of this word are hidden.</p>"
        headings = "".join(f'<th scope="col" {_CELL}>{heading}</th>' for heading in _HEADINGS)
        return (
            f'<table class="{_NO_FORMULAS}"><caption {_CELL}><b>{escape(self[0].word)}</b></caption>'
            f"<thead><tr>{headings}</tr></thead><tbody>{''.join(map(_row, self))}</tbody></table>"
        )


def _row(sense: Sense) -> str:
    share = f'<meter value="{sense.share:.3f}"></meter><br>{sense.share:.0%}&nbsp;({sense.count:,})'
    like = f"<br><i>like:</i> {escape(sense.substitutes)}" if sense.substitutes else ""
    examples = "".join(f"<li>{escape(example)}</li>" for example in sense.examples[:_EXAMPLES_SHOWN])
    cells = share, escape(sense.label) + like, f'<ul style="margin: 0">{examples}</ul>' if examples else ""
    heading = f'<th scope="row" {_CELL}>{sense.sense}.&nbsp;{escape(sense.name or "")}</th>'
    return f"<tr>{heading}{''.join(f'<td {_CELL}>{cell}</td>' for cell in cells)}</tr>"
