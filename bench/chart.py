"""chart.py TABLES: draws the README's chart, as SVG, from a file that holds what run.py printed."""

import sys
from html import escape
from pathlib import Path

WORK = [
    "concat 2 x (8192, 8192) f32",
    "split 1000 x (16384, 7) f16",
    "pack 26 x (65536, 64) f16",
    "permute (8192, 16384) f32 to (1, 0)",
    "a + b, f32",
    "tanh((a*b + 0.5)*a - b)*a + 0.5, f16",
    "sum axis 1 of (16777216, 8) f32",
    "softmax axis 1 of (32768, 4096) f16",
    "cumulative_sum axis 0 of (16777216, 8) f32",
    "5 x 5 taps of (8192, 16384) f32",
    "eigh of 1048576 x (3, 3) f32",
]
SERIES = {"omptensor": "#1f6fb2", "PyTorch": "#c9772b"}
LEFT, TOP, ROW, BAR, SCALE = 290, 34, 28, 10, 4


def text(x: float, y: float, words: str, more: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}"{more}>{escape(words)}</text>'


def chart(tables: str) -> str:
    cells = [line.split(" | ") for line in tables.splitlines() if line.startswith("| ")]
    speeds = {row[0].removeprefix("| "): row[1:3] for row in cells}
    size = f'width="{LEFT + 112 * SCALE}" height="{TOP + ROW * len(WORK)}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">',
        f'<rect {size} fill="white"/>',
        text(LEFT - 8, 18, "% of the copy's bandwidth", ' text-anchor="end" font-weight="bold"'),
    ]
    for i, (name, colour) in enumerate(SERIES.items()):
        parts.append(text(LEFT + 90 * i, 18, name, f' fill="{colour}" font-weight="bold"'))
    for row, work in enumerate(WORK):
        parts.append(text(LEFT - 8, TOP + ROW * row + 14, work, ' text-anchor="end"'))
        for i, (speed, colour) in enumerate(zip(speeds[work], SERIES.values(), strict=True)):
            y, width = TOP + ROW * row + (BAR + 1) * i, SCALE * float(speed)
            parts.append(
                f'<rect x="{LEFT}" y="{y}" width="{width:g}" height="{BAR}" fill="{colour}"/>'
            )
            parts.append(text(LEFT + width + 4, y + 9, speed, ' font-size="10"'))
    return "\n".join([*parts, "</svg>", ""])


if __name__ == "__main__":
    print(chart(Path(sys.argv[1]).read_text()), end="")
