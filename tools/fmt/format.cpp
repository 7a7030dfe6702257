#include "tools/fmt/format.h"

#include "frontend/syntax/symbols.h"
#include "ir/support/render_diagnostics.h"
#include "tools/fmt/encoding.h"
#include "tools/fmt/print/printer.h"
#include "tools/fmt/read/reader.h"
#include "tools/lib/codes.h"
#include "tools/lib/large_stack.h"
#include "tools/lib/messages.h"

namespace umber::fmt {
namespace {

/// One text, and all that was made of it.
class ParsedText {
public:
    ParsedText(const std::string& path, std::string bytes) {
        sym::intern_known(symbols_);
        file_ = syntax::load_source(context_, path, std::move(bytes));
        if (file_ != nullptr) tree_ = &syntax::parse_file(context_, *file_);
    }

    bool has_errors() const { return diagnostics_.has_errors(); }
    std::string_view text() const { return file_->text; }

    void report_errors(const CompileOptions& options, CompileResult& result) const {
        result.status = Status::ProgramError;
        for (Diagnostic& diagnostic : arrange_diagnostics(sources_, diagnostics_)) {
            add_message(std::move(diagnostic), sources_, options, result);
        }
    }

    Essence read(bool reads_macros, LayoutTree& layout) {
        Survey survey;
        Reader(context_, *file_, reads_macros, layout, survey).read(*tree_);
        return essence_of(survey, sources_);
    }

private:
    SourceMap sources_;
    Interner symbols_;
    Arena arena_;
    Diagnostics diagnostics_;
    syntax::Context context_{sources_, symbols_, arena_, diagnostics_};
    const SourceFile* file_ = nullptr;
    const ast::File* tree_ = nullptr;
};

/// None if the result would not have the essence of `source`.
std::optional<std::string> lay_out(ParsedText& source, const Style& style, bool reads_macros) {
    // A brace or a semicolon that one round adds can tip a choice in the next, so it goes on until nothing changes.
    constexpr int kMaxRounds = 4;
    LayoutTree layout;
    const Essence essence = source.read(reads_macros, layout);
    std::string text(source.text());
    std::optional<ParsedText> result;
    for (int round = 0; round < kMaxRounds && !layout.root->is_skipped; ++round) {
        std::string next = Printer(layout, style).print();
        if (next == text) break;
        text = std::move(next);
        layout = {};
        result.emplace("", text);
        if (result->has_errors() || result->read(reads_macros, layout) != essence) return std::nullopt;
    }
    return text;
}

Formatted format_on_this_stack(const std::string& path, std::string_view bytes, const Style& style,
                               const CompileOptions& options) {
    Formatted formatted;
    std::optional<ParsedText> source(std::in_place, path, std::string(bytes));
    if (source->has_errors()) {
        source->report_errors(options, formatted.errors);
        return formatted;
    }
    const Encoding encoding = encoding_of(bytes, source->text());
    if (source->text().find('\r') != std::string_view::npos) {
        std::string text(source->text());
        std::erase(text, '\r');
        source.emplace(path, std::move(text));
    }
    // Spacing can join or split tokens such as `& &` and `>>`, which only a macro could tell. So if that happens, the
    // second try leaves macros alone.
    std::optional<std::string> text = lay_out(*source, style, true);
    if (!text) text = lay_out(*source, style, false);
    if (!text) throw InternalError("formatting would change the program");
    formatted.bytes = encode(*text, encoding);
    return formatted;
}

}  // namespace

Formatted format_file(const std::string& path, std::string_view bytes, const Style& style,
                      const CompileOptions& options) {
    Formatted formatted;
    try {
        LargeStacks().run([&] { formatted = format_on_this_stack(path, bytes, style, options); });
    } catch (const InternalError& error) {
        Diagnostic diagnostic{.code = codes::kInternalError, .message = format("internal error: {}", error.what())};
        diagnostic.note(format("`{}` is left as it was", path));
        formatted.errors.status = Status::InternalError;
        add_message(std::move(diagnostic), SourceMap(), options, formatted.errors);
    }
    return formatted;
}

std::optional<std::string> format_source(std::string_view text, const Style& style) {
    return format_file("", text, style, {}).bytes;
}

}  // namespace umber::fmt
