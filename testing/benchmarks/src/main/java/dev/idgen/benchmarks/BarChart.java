package dev.idgen.benchmarks;

import static dev.idgen.benchmarks.Markdown.number;

import java.util.Map;

/** Ratios as horizontal bars in groups, with idgen's highlighted, as SVG. */
final class BarChart {
    private static final int ROW_HEIGHT = 20;
    private static final int BARS_START = 170;
    private static final int LENGTH_OF_ONE = 50;
    private static final int ROOM_FOR_FIGURE = 60;
    private static final int LEAST_WIDTH = 720;

    private final StringBuilder body = new StringBuilder();
    private int y = 4;
    private long longestBar;

    BarChart(String title) {
        heading(title);
    }

    void group(String name, Map<String, Double> ratios) {
        y += ROW_HEIGHT / 2;
        heading(name);
        ratios.forEach(this::bar);
    }

    private void heading(String text) {
        y += ROW_HEIGHT;
        body.append("<text x='12' y='%d' font-weight='bold'>%s</text>\n".formatted(y, text));
    }

    private void bar(String label, double ratio) {
        y += ROW_HEIGHT;
        long length = Math.round(ratio * LENGTH_OF_ONE);
        longestBar = Math.max(longestBar, length);
        body.append("<text x='%d' y='%d' text-anchor='end'>%s</text>".formatted(BARS_START - 8, y, label))
                .append("<rect x='%d' y='%d' width='%d' height='14' fill='%s'/>"
                        .formatted(BARS_START, y - 12, length, label.equals("idgen") ? "#1a6fc4" : "#a9b1ba"))
                .append("<text x='%d' y='%d'>%s</text>\n".formatted(BARS_START + length + 6, y, number(ratio, 2)));
    }

    String toSvg() {
        return """
                <svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='13'>
                <rect width='100%%' height='100%%' fill='white'/>
                %s</svg>
                """.formatted(Math.max(LEAST_WIDTH, BARS_START + longestBar + ROOM_FOR_FIGURE), y + ROW_HEIGHT, body);
    }
}
