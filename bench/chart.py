"""chart.py PAGE: draws the README's chart, as SVG, from the table that jobs.py printed.

The table is the first under the page's heading "Whole jobs".
"""

import itertools
import math
import sys
from html import escape
from pathlib import Path

HEADING = "# Whole jobs\n"
# A bar for each of these columns that the table has.
SERIES = {"Times eager": "#1f6fb2", "Times torch.compile": "#c9772b"}
LEFT, RIGHT, TOP, ROW, BAR, WIDTH = 120, 24, 54, 28, 10, 600


def text(x: float, y: float, words: str, more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:g}"{more}>{escape(words)}</text>'


def read_table(page: str) -> list[dict[str, str]]:
    lines = itertools.dropwhile(
        lambda line: not line.startswith("|"), page.partition(HEADING)[2].splitlines()
    )
    table = itertools.takewhile(lambda line: line.startswith("|"), lines)
    cells = [[cell.strip() for cell in line.strip("|").split("|")] for line in table]
    return [dict(zip(cells[0], row, strict=True)) for row in cells[2:]]


def chart(page: str) -> str:
    """Bars run from 1 on a logarithmic scale: to the right for a win, to the left for a loss."""
    rows = read_table(page)
    series = {column: colour for column, colour in SERIES.items() if column in rows[0]}
    powers = [math.log2(float(row[column])) for row in rows for column in series]
    # The margin holds the figure at a bar's end.
    low, high = min([-1, *powers]), max([1, *powers])
    low, high = low - 0.06 * (high - low), high + 0.06 * (high - low)

    def place(power: float) -> float:
        return LEFT + WIDTH * (power - low) / (high - low)

    bottom = TOP + ROW * len(rows)
    size = f'width="{LEFT + WIDTH + RIGHT}" height="{bottom + 4}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">',
        f'<rect {size} fill="white"/>',
        text(LEFT - 8, 18, "Our speed", ' text-anchor="end" font-weight="bold"'),
    ]
    for i, (name, colour) in enumerate(series.items()):
        parts.append(text(LEFT + 110 * i, 18, name.lower(), f' fill="{colour}" font-weight="bold"'))
    parts.append(text(LEFT + WIDTH, 18, "above 1, omptensor is faster", ' text-anchor="end"'))
    for power in range(math.ceil(low), math.floor(high) + 1):
        x, stroke = place(power), "#ddd" if power else "black"
        parts.append(f'<path d="M{x:.1f} {TOP - 8}V{bottom}" stroke="{stroke}"/>')
        label = f"1/{2**-power}" if power < 0 else f"{2**power}"
        parts.append(text(x, TOP - 12, label, ' text-anchor="middle" font-size="10"'))
    for number, row in enumerate(rows):
        parts.append(text(LEFT - 8, TOP + ROW * number + 14, row["Job"], ' text-anchor="end"'))
        for i, (column, colour) in enumerate(series.items()):
            y, one = TOP + ROW * number + (BAR + 1) * i, place(0)
            end = place(math.log2(float(row[column])))
            box = f'x="{min(one, end):.1f}" y="{y}" width="{abs(end - one):.1f}" height="{BAR}"'
            parts.append(f'<rect {box} fill="{colour}"/>')
            x, anchor = (end + 4, "start") if end >= one else (end - 4, "end")
            parts.append(text(x, y + 9, row[column], f' text-anchor="{anchor}" font-size="10"'))
    return "\n".join([*parts, "</svg>", ""])


if __name__ == "__main__":
    print(chart(Path(sys.argv[1]).read_text()), end="")
