package dev.idgen.benchmarks;

import static dev.idgen.benchmarks.Markdown.number;

/** Horizontal bars in groups, as SVG. */
final class BarChart {
    private static final int ROW_HEIGHT = 20;
    private static final int BARS_START = 170;
    private static final int LENGTH_OF_ONE = 360;

    private final StringBuilder body = new StringBuilder();
    private int y = 4;

    BarChart(String title) {
        heading(title);
    }

    void group(String name) {
        y += ROW_HEIGHT / 2;
        heading(name);
    }

    private void heading(String text) {
        y += ROW_HEIGHT;
        body.append("<text x='12' y='%d' font-weight='bold'>%s</text>\n".formatted(y, text));
    }

    void bar(String label, double ratio, boolean highlighted) {
        y += ROW_HEIGHT;
        long length = Math.round(ratio * LENGTH_OF_ONE);
        body.append("<text x='%d' y='%d' text-anchor='end'>%s</text>".formatted(BARS_START - 8, y, label))
                .append("<rect x='%d' y='%d' width='%d' height='14' fill='%s'/>"
                        .formatted(BARS_START, y - 12, length, highlighted ? "#1a6fc4" : "#a9b1ba"))
                .append("<text x='%d' y='%d'>%s</text>\n".formatted(BARS_START + length + 6, y, number(ratio, 2)));
    }

    String toSvg() {
        return """
                <svg xmlns='http://www.w3.org/2000/svg' width='720' height='%d' font-family='sans-serif' font-size='13'>
                <rect width='100%%' height='100%%' fill='white'/>
                %s</svg>
                """.formatted(y + ROW_HEIGHT, body);
    }
}
