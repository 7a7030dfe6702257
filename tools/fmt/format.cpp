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

std::string lay_out(ParsedText& source, const Style& style) {
    // Spacing can join or split tokens such as `& &` and `>>`, which only a macro could tell. So if that happens, the
    // second try leaves macros alone.
    for (const bool reads_macros : {true, false}) {
        LayoutTree layout, unused;
        const Essence essence = source.read(reads_macros, layout);
        if (layout.root->is_skipped) return std::string(source.text());
        std::string text = Printer(layout, style).print();
        if (text == source.text()) return text;
        ParsedText result("", text);
        if (!result.has_errors() && result.read(reads_macros, unused) == essence) return text;
    }
    throw InternalError("formatting would change the program");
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
    formatted.bytes = encode(lay_out(*source, style), encoding);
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
