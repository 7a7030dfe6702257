#include "ir/support/source_excerpt.h"

#include <algorithm>
#include <map>

#include "ir/support/utf8.h"

namespace umber {
namespace {

constexpr size_t kMaxLineBytes = 160;
constexpr size_t kBytesBeforeFocus = 50;
constexpr std::string_view kEllipsis = "...";

/// The stretch of a line that is shown: all of it, unless it is very long.
class Window {
public:
    Window(std::string_view line, size_t focus) : line_(line), end_(line.size()) {
        if (line.size() <= kMaxLineBytes) return;
        if (focus > 2 * kBytesBeforeFocus) begin_ = boundary(focus - kBytesBeforeFocus);
        end_ = boundary(begin_ + kMaxLineBytes);
    }

    std::string text() const {
        std::string text(begin_ > 0 ? kEllipsis : "");
        text += line_.substr(begin_, end_ - begin_);
        if (end_ < line_.size()) text += kEllipsis;
        return text;
    }
    uint32_t column(size_t byte) const {
        const std::string_view before = line_.substr(begin_, std::clamp(byte, begin_, end_) - begin_);
        return (begin_ > 0 ? size32(kEllipsis) : 0) + display_width(before);
    }
    /// The bytes that are shown, as offsets into the line.
    size_t begin() const { return begin_; }
    size_t end() const { return end_; }

private:
    size_t boundary(size_t at) const {
        while (at < line_.size() && is_utf8_continuation(line_[at])) ++at;
        return std::min(at, line_.size());
    }

    std::string_view line_;
    size_t begin_ = 0;
    size_t end_;
};

/// A place in a file, with the column in bytes from 0.
struct Point {
    uint32_t line;
    size_t byte;
};

Point point_at(const SourceMap& sources, uint32_t offset) {
    const Location location = sources.locate({offset, offset});
    const std::string_view line = SourceMap::line_text(*location.file, location.line);
    const char* at = location.file->text.data() + (offset - location.file->first_offset);
    return {location.line, std::min(static_cast<size_t>(at - line.data()), line.size())};
}

void draw_gutter(StyledText& out, uint32_t width, std::string_view number = {}) {
    out.repeat(' ', width - std::min(width, size32(number))).add(number, TextStyle::Frame);
    out.add(" ").add("|", TextStyle::Frame).add(" ");
}

class Excerpt {
public:
    Excerpt(StyledText& out, const SourceMap& sources, const SourceFile& file, uint32_t gutter)
        : out_(out), sources_(sources), file_(file), gutter_(gutter) {}

    void add(const Annotation& annotation) {
        const Span span = {annotation.span.begin, std::min(annotation.span.end, file_.span().end)};
        const Point first = point_at(sources_, span.begin);
        uint32_t last_offset = std::max(span.begin + 1, span.end) - 1;
        while (last_offset > span.begin && is_utf8_continuation(file_.text[last_offset - file_.first_offset])) {
            --last_offset;
        }
        const Point last = point_at(sources_, last_offset);
        if (first.line == last.line) {
            lines_[first.line].push_back({&annotation, first.byte, first.byte + sources_.text(span).size()});
            return;
        }
        brackets_.push_back({&annotation, first, last});
        for (const uint32_t line : {first.line, first.line + 1, last.line - 1, last.line}) lines_.try_emplace(line);
    }

    void draw() {
        uint32_t previous = 0;
        for (const auto& [line, marks] : lines_) {
            if (previous != 0 && line == previous + 2) draw_line(previous + 1, {});
            if (previous != 0 && line > previous + 2) draw_gap();
            draw_line(line, marks);
            previous = line;
        }
    }

private:
    /// An annotation within one line. It counts bytes at first, and columns once the window is known.
    struct Mark {
        const Annotation* annotation;
        size_t begin, end;
    };
    /// An annotation over several lines, drawn in a column of the margin.
    struct Bracket {
        const Annotation* annotation;
        Point first, last;
        bool is_open = false;
    };

    void draw_margin(size_t count) {
        for (size_t i = 0; i < count; ++i) {
            if (brackets_[i].is_open) out_.add("|", brackets_[i].annotation->style);
            out_.repeat(' ', brackets_[i].is_open ? 1 : 2);
        }
    }

    void start_row(std::string_view number = {}) {
        draw_gutter(out_, gutter_, number);
        draw_margin(brackets_.size());
    }

    void draw_gap() {
        out_.add(kEllipsis, TextStyle::Frame).repeat(' ', gutter_);
        draw_margin(brackets_.size());
        out_.end_line();
    }

    size_t focus_of(uint32_t line, const std::vector<Mark>& marks) const {
        if (!marks.empty()) return marks.front().begin;
        for (const Bracket& bracket : brackets_) {
            if (bracket.first.line == line) return bracket.first.byte;
            if (bracket.last.line == line) return bracket.last.byte;
        }
        return 0;
    }

    void draw_line(uint32_t line, std::vector<Mark> marks) {
        const Window window(SourceMap::line_text(file_, line), focus_of(line, marks));
        start_row(std::to_string(line));
        out_.add(window.text()).end_line();
        // Marks that a long line's window cuts off get a window of their own.
        std::vector<Mark> hidden;
        std::erase_if(marks, [&](const Mark& mark) {
            const bool is_hidden = mark.begin < window.begin() || mark.begin > window.end();
            if (is_hidden) hidden.push_back(mark);
            return is_hidden;
        });
        for (Mark& mark : marks) {
            mark.begin = window.column(mark.begin);
            mark.end = std::max<size_t>(window.column(mark.end), mark.begin + 1);
        }
        if (!marks.empty()) draw_marks(std::move(marks));
        if (!hidden.empty()) return draw_line(line, std::move(hidden));
        for (size_t i = 0; i < brackets_.size(); ++i) {
            if (brackets_[i].last.line == line) draw_corner(i, window.column(brackets_[i].last.byte));
            if (brackets_[i].first.line == line) draw_corner(i, window.column(brackets_[i].first.byte));
        }
    }

    void draw_corner(size_t index, uint32_t column) {
        Bracket& bracket = brackets_[index];
        const Annotation& annotation = *bracket.annotation;
        draw_gutter(out_, gutter_);
        draw_margin(index);
        out_.add(bracket.is_open ? "|" : " ", annotation.style);
        out_.repeat('_', 2 * (brackets_.size() - index) - 1 + column, annotation.style);
        out_.repeat(annotation.underline, 1, annotation.style);
        if (bracket.is_open) out_.add(" ").add(annotation.text, annotation.style);
        out_.end_line();
        bracket.is_open = !bracket.is_open;
    }

    /// Returns the width of the row. Where marks overlap, the shorter shows, and then the earlier.
    size_t draw_underlines(const std::vector<Mark>& marks) {
        const size_t width = std::ranges::max(marks, {}, &Mark::end).end;
        std::vector<const Mark*> owners(width);
        for (const Mark& mark : marks) {
            for (size_t at = mark.begin; at < mark.end; ++at) {
                const Mark*& owner = owners[at];
                if (owner == nullptr || mark.end - mark.begin < owner->end - owner->begin) owner = &mark;
            }
        }
        for (size_t at = 0, next = 0; at < width; at = next) {
            while (next < width && owners[next] == owners[at]) ++next;
            if (owners[at] == nullptr) {
                out_.repeat(' ', next - at);
            } else {
                out_.repeat(owners[at]->annotation->underline, next - at, owners[at]->annotation->style);
            }
        }
        return width;
    }

    /// Draws a `|` below each mark that starts before `limit`, and pads the row to there.
    void draw_stems(const std::vector<Mark>& marks, size_t limit) {
        start_row();
        size_t column = 0;
        for (const Mark& mark : marks) {
            if (mark.begin < column || mark.begin >= limit) continue;
            out_.repeat(' ', mark.begin - column).add("|", mark.annotation->style);
            column = mark.begin + 1;
        }
        out_.repeat(' ', limit - column);
    }

    void draw_marks(std::vector<Mark> marks) {
        start_row();
        const size_t width = draw_underlines(marks);
        std::erase_if(marks, [](const Mark& mark) { return mark.annotation->text.empty(); });
        std::ranges::stable_sort(marks, {}, &Mark::begin);
        if (!marks.empty() && marks.back().end == width) {
            out_.add(" ").add(marks.back().annotation->text, marks.back().annotation->style);
            marks.pop_back();
        }
        out_.end_line();
        if (marks.empty()) return;
        draw_stems(marks, width);
        out_.end_line();
        for (; !marks.empty(); marks.pop_back()) {
            draw_stems(marks, marks.back().begin);
            out_.add(marks.back().annotation->text, marks.back().annotation->style).end_line();
        }
    }

    StyledText& out_;
    const SourceMap& sources_;
    const SourceFile& file_;
    uint32_t gutter_;
    std::map<uint32_t, std::vector<Mark>> lines_;
    std::vector<Bracket> brackets_;
};

}  // namespace

void draw_excerpt(StyledText& out, const SourceMap& sources, std::span<const Annotation> annotations, uint32_t gutter) {
    Excerpt excerpt(out, sources, *sources.file_of(annotations.front().span), gutter);
    for (const Annotation& annotation : annotations) excerpt.add(annotation);
    draw_gutter(out, gutter);
    out.end_line();
    excerpt.draw();
}

void draw_replacement(StyledText& out, const SourceMap& sources, Span span, std::string_view replacement,
                      uint32_t gutter) {
    const Point point = point_at(sources, span.begin);
    const std::string_view line = SourceMap::line_text(*sources.file_of(span), point.line);
    // Two windows' worth on either side is enough to get the same picture as from the whole line.
    const size_t before = std::min(point.byte, 2 * kMaxLineBytes);
    std::string edited(line.substr(point.byte - before, before));
    edited += replacement;
    edited += line.substr(std::min(line.size(), point.byte + sources.text(span).size()), 2 * kMaxLineBytes);
    const Window window(edited, before);
    draw_gutter(out, gutter);
    out.end_line();
    draw_gutter(out, gutter, std::to_string(point.line));
    out.add(window.text()).end_line();
    if (replacement.empty()) return;
    const uint32_t column = window.column(before);
    draw_gutter(out, gutter);
    out.repeat(' ', column);
    out.repeat(span.begin == span.end ? '+' : '~', window.column(before + replacement.size()) - column,
               TextStyle::Addition);
    out.end_line();
}

}  // namespace umber
