"""A page's text is squeezed piece by piece, and must equal the whole of it squeezed at once."""

from hypothesis import given
from hypothesis import strategies as st

from linkcrawl.extract.text import LINE, Text

EDGE = "|"  # of a block element
PIECES = st.lists(st.just(EDGE) | st.text("ab \n\t\xa0", max_size=4), max_size=6)


def read(text, pieces):
    for piece in pieces:
        if piece == EDGE:
            text.gap = LINE
        else:
            text.add(piece)
    return text


@given(PIECES, PIECES, PIECES)
def test_a_stretch_that_was_read_apart_fits_in_anywhere(before, inside, after):
    text = read(Text(), before)
    text.extend(read(Text(), inside).stretch())
    lines = "".join(before + inside + after).split(EDGE)
    expected = "\n".join(" ".join(line.split()) for line in lines if line.strip())
    assert read(text, after).lines() == expected
